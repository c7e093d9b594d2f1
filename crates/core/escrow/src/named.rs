/// An enum whose variants each have one stable upper-case name.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];
            /// In the order of `ALL`.
            pub const NAMES: &'static [&'static str] = &[$($text,)*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// Ignores letter case and surrounding spaces.
            pub fn from_name(text: &str) -> Option<Self> {
                crate::name_position(Self::NAMES, text).map(|at| Self::ALL[at])
            }
        }
    };
}

pub(crate) use named_enum;

/// Ignores letter case and surrounding spaces.
pub fn name_position(names: &[&str], text: &str) -> Option<usize> {
    names.iter().position(|name| name.eq_ignore_ascii_case(text.trim()))
}
