//! Reading the command line and terms files.

pub(crate) mod arguments;
pub(crate) mod file;
pub(crate) mod site;
pub(crate) mod subject;
pub(crate) mod terms;
