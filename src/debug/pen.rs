use crate::Vec2;

/// Takes the strokes of one colour, in pixels of the screen. They may reach far outside it.
pub(crate) trait Pen {
    fn line(&mut self, from: Vec2, to: Vec2);

    /// The half of a circle that lies towards `side`, or all of it if that is zero.
    fn arc(&mut self, center: Vec2, radius: f32, side: Vec2);
}

impl dyn Pen + '_ {
    /// A closed ring of lines.
    pub(super) fn ring(&mut self, corners: impl IntoIterator<Item = Vec2>) {
        let mut corners = corners.into_iter();
        let Some(first) = corners.next() else { return };
        let last = corners.fold(first, |from, to| {
            self.line(from, to);
            to
        });
        self.line(last, first);
    }
}
