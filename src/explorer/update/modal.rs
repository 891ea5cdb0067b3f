//! Keys while something is being typed, asked or previewed.

use crossterm::event::{Event, KeyEvent};
use tui_input::InputRequest;
use tui_input::backend::crossterm::to_input_request;

use super::Explorer;
use super::navigation::scroll;
use crate::binary::BinaryRequest;
use crate::explorer::keys::Motion;
use crate::explorer::layout::overlay_extent;
use crate::explorer::message::Effect;
use crate::explorer::state::{BinaryPrompt, Modal, PreviewedEdit};

/// In characters.
const LONGEST_PASTE: usize = 16 << 10;

impl Explorer {
    /// For a key that the table gives no meaning here.
    pub(super) fn type_key(&mut self, event: KeyEvent) {
        self.edit_input(to_input_request(&Event::Key(event)));
    }

    /// Outside an input, pasted text is dropped rather than taken for keys.
    pub(super) fn paste(&mut self, text: &str) {
        let characters = text.chars().filter(|one| !one.is_control());
        self.edit_input(characters.take(LONGEST_PASTE).map(InputRequest::InsertChar));
    }

    fn edit_input(&mut self, requests: impl IntoIterator<Item = InputRequest>) {
        let Some(input) = self.state.modal.as_mut().and_then(Modal::input_mut) else {
            return;
        };
        let before = input.value().to_owned();
        for request in requests {
            input.handle(request);
        }
        let text = input.value().to_owned();
        if text == before {
            return;
        }
        match self.state.modal {
            Some(Modal::Filter(_)) => {
                self.state.list.set_filter(text);
                self.state.list.select_row(0);
            }
            Some(Modal::Search(_)) => self.search_for(&text),
            _ => {}
        }
    }

    pub(super) fn scroll_overlay(&mut self, motion: Motion) {
        let Some(document) = &self.panes.overlay else {
            return;
        };
        let extent = overlay_extent(&self.state, document);
        if let Some(viewport) = self.state.modal.as_mut().and_then(Modal::viewport_mut) {
            viewport.clamp(&extent);
            scroll(viewport, motion, &extent);
        }
    }

    pub(super) fn note_preview_drawn(&mut self) {
        if let Some(Modal::Preview(preview)) = &mut self.state.modal {
            preview.is_drawn = true;
        }
    }

    pub(super) fn dismiss(&mut self) {
        match self.state.modal.take() {
            Some(Modal::Filter(_)) => self.state.list.set_filter(String::new()),
            Some(Modal::Search(_)) => self.state.search = None,
            Some(Modal::Binary(prompt)) => {
                self.state.waiting_cases.clear();
                if prompt.is_busy {
                    self.effects.push(Effect::Cancel);
                }
            }
            Some(Modal::Offer(_)) => self.effects.push(Effect::CancelReference),
            Some(Modal::Proposing(_) | Modal::ProposingList) => {
                self.effects.push(Effect::CancelProposal);
            }
            Some(Modal::Help(_) | Modal::Preview(_) | Modal::Pattern { .. }) | None => {}
        }
    }

    pub(super) fn confirm(&mut self) {
        match self.state.modal.take() {
            Some(Modal::Preview(preview)) if preview.is_drawn => match preview.edit {
                PreviewedEdit::Cases(proposal) => {
                    self.effects.push(Effect::Write(proposal.changes))
                }
                PreviewedEdit::List(proposal) => self.write_list(*proposal),
            },
            Some(Modal::Pattern { input, expectation }) => {
                self.preview_pattern(&expectation, input.value());
                // What was typed is not lost to a refusal.
                if self.state.modal.is_none() {
                    self.state.modal = Some(Modal::Pattern { input, expectation });
                }
            }
            Some(Modal::Binary(prompt)) => self.resolve_typed_binary(prompt),
            Some(Modal::Offer(offer)) => self.find_reference(offer.request),
            Some(Modal::Help(_) | Modal::Filter(_) | Modal::Search(_)) | None => {}
            // The key was typed ahead, before there was anything to say yes to.
            unanswered @ Some(Modal::Preview(_) | Modal::Proposing(_) | Modal::ProposingList) => {
                self.state.modal = unanswered;
            }
        }
    }

    fn resolve_typed_binary(&mut self, mut prompt: BinaryPrompt) {
        let request = match prompt.input.value().trim() {
            "" => self.state.origin.release(),
            typed => Some(BinaryRequest::parse(typed.as_ref())),
        };
        if let Some(request) = request {
            self.effects.push(Effect::Resolve(request));
            prompt.error = None;
            prompt.is_busy = true;
        }
        self.state.modal = Some(Modal::Binary(prompt));
    }
}
