//! Showing and hiding the reference, and asking for its result when a case needs one.

use super::Explorer;
use crate::binary::{Binary, BinaryError, BinaryRequest, ReferenceError};
use crate::explorer::message::Effect;
use crate::explorer::state::{Modal, Pane, ReferenceOffer, ReferenceResult};
use crate::git_a2a::DEFAULT_RELEASE;

impl Explorer {
    pub(super) fn toggle_reference(&mut self) {
        if self.state.reference.is_shown {
            self.state.reference.is_shown = false;
            self.show_changed_counterpart();
        } else if self.state.reference.binary.is_some() {
            self.show_reference();
        } else if let Some(request) = self.state.reference.untried.clone() {
            self.find_reference(request);
        } else if self.state.can_offer_reference() {
            self.state.modal = Some(Modal::Offer(ReferenceOffer {
                request: BinaryRequest::parse(DEFAULT_RELEASE.as_ref()),
                error: None,
                is_busy: false,
            }));
        } else if self.state.list.current().is_none() {
            self.refuse_without_a_case();
        } else {
            self.state.inform(
                "There is no reference. Start Casebook with --reference BIN, where BIN is a \
                 binary that gets these cases right.",
            );
        }
    }

    fn show_reference(&mut self) {
        self.state.reference.show();
        self.state.earlier_view.is_shown = false;
        // Where only one pane fits, the one with the reference is the one to show.
        if self.layout().frames[Pane::LowerLeft].is_none() {
            self.state.set_focus(Pane::LowerLeft);
        }
        self.show_changed_counterpart();
    }

    pub(super) fn find_reference(&mut self, request: BinaryRequest) {
        self.state.modal = Some(Modal::Offer(ReferenceOffer {
            request: request.clone(),
            error: None,
            is_busy: true,
        }));
        self.effects.push(Effect::ResolveReference(request));
    }

    pub(super) fn reference_resolved(&mut self, binary: Result<Binary, BinaryError>) {
        let offer = match &mut self.state.modal {
            Some(Modal::Offer(offer)) if offer.is_busy => offer,
            _ => return,
        };
        match binary {
            Ok(binary) => {
                self.state.modal = None;
                self.state.reference.binary = Some(binary);
                self.show_reference();
            }
            Err(error) => {
                offer.is_busy = false;
                offer.error = Some(ReferenceError(error).to_string());
            }
        }
    }

    /// Starts the work that the case on the screen needs, and stops any that it does not need.
    pub(super) fn follow_with_reference(&mut self) {
        let state = &self.state;
        let is_needed = state.needs_reference();
        // A new result of the user's does not cancel a run, since only the comparison is outdated.
        if is_needed
            && let Some(awaited) = &state.reference.awaited
            && let Some(entry) = state.list.current()
            && awaited.is_about(entry)
        {
            return;
        }
        if is_needed && let Some(request) = state.reference_request() {
            self.state.reference.requests_made = request.id;
            self.state.reference.awaited = Some(request);
            self.effects.push(Effect::RunReference);
        } else if self.state.reference.awaited.take().is_some() {
            self.effects.push(Effect::CancelReference);
        }
    }

    pub(super) fn reference_ran(&mut self, id: u64, result: Result<ReferenceResult, String>) {
        let reference = &mut self.state.reference;
        let Some(request) = reference.awaited.take_if(|awaited| awaited.id == id) else {
            return;
        };
        if let Ok(result) = &result {
            reference.binary = Some(result.run.binary.clone());
        }
        reference.add(request, result);
        self.show_changed_counterpart();
    }

    /// After a change to what the user's result is shown beside.
    pub(super) fn show_changed_counterpart(&mut self) {
        let list = &mut self.state.list;
        // The panes are built again whenever their case counts as changed.
        if let Some(index) = list.current().and_then(|entry| list.index_of(&entry.name)) {
            list.change(index, |_| {});
        }
        // The reference brings files of its own, and other content for the lower panes.
        self.cache_keys.sizes = None;
        self.refresh();
        self.reveal_lower_anchors();
    }
}
