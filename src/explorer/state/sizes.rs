//! How much room the content of the panes asks for.

use super::{Pane, PerPane};

/// In columns and lines, with the borders. These are measured only now and then, so that the panes
/// stay where they are from one key to the next.
#[derive(Default)]
pub struct WantedSizes {
    /// Of the list and of the three upper panes.
    pub widths: PerPane<u16>,
    /// Of the tallest upper pane.
    pub upper_height: u16,
    pub lower_height: u16,
    /// The pane that had the focus when they were measured. It gets more when room is short.
    pub focus: Pane,
    /// The same among the upper panes.
    pub upper_focus: Pane,
}
