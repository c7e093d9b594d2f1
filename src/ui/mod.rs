//! Components that every screen shares. Their styles, and layout classes such as `stack`, `row`, `columns`,
//! `facts` and `prose`, are in style/ui.css.

mod button;
mod dialog;
mod field;
mod form;
pub(crate) mod format;
mod panel;
mod states;
mod values;

pub(crate) use button::{Button, CopyButton, Look};
pub(crate) use dialog::{Dialog, Question, Questions};
pub(crate) use field::{Field, Select, Toggle, choices};
pub(crate) use form::Form;
pub(crate) use panel::{Panel, Title};
pub(crate) use states::{Empty, Failure, Loading, Notice, when_loaded};
pub(crate) use values::{AddressLink, Amount, Bar, Moment, StatusTag, Tag, TimeLeft, Tone};
