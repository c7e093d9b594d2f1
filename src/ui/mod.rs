//! Components that every screen shares. Buttons and fields are styled in style/controls.css, and the rest,
//! with layout classes such as `stack`, `row` and `columns`, in style/ui.css.

mod button;
mod dialog;
pub(crate) mod elsewhere;
pub(crate) mod fetched;
mod field;
mod form;
pub(crate) mod format;
pub(crate) mod kept;
mod panel;
pub(crate) mod parts;
pub(crate) mod rows;
mod states;
pub(crate) mod stranger;
mod values;

pub(crate) use button::{Button, CopyButton, Look};
pub(crate) use dialog::{Dialog, asking};
pub(crate) use field::{Field, Select, Switch, Toggle, choices};
pub(crate) use form::Form;
pub(crate) use panel::{Panel, Title};
pub(crate) use states::{Empty, Failure, Loading, Notice, broken_link, until_connected, when_loaded};
pub(crate) use values::{AddressLink, Amount, Bar, Moment, StatusTag, Tag, TimeLeft, Tone};
