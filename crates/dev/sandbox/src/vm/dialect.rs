//! The two lines of GenVM's executor.

use calldata::MethodKey;

/// A line of GenVM's executor. The two name their requests differently and lay out the root slot differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    V02,
    #[default]
    V03,
}

impl Dialect {
    pub const ALL: [Self; 2] = [Self::V02, Self::V03];

    /// The key that holds a call's method name.
    pub fn method_key(self) -> MethodKey {
        self.pick(MethodKey::Legacy, MethodKey::Empty)
    }

    pub(crate) fn pick<T>(self, old: T, new: T) -> T {
        if self == Self::V02 { old } else { new }
    }
}
