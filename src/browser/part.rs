//! What a part of the app that is downloaded on demand gives its caller.

use std::pin::Pin;

use wasm_split_helpers::SplitLoaderError;

/// A part could not be downloaded. The next attempt to use it tries again.
#[derive(Clone, Copy)]
pub(crate) struct Missing;

impl From<SplitLoaderError> for Missing {
    fn from(_: SplitLoaderError) -> Self {
        Self
    }
}

impl From<Missing> for String {
    fn from(_: Missing) -> Self {
        "Part of the app could not be downloaded. Check the connection and try again. If the site was updated after \
         you opened it, reload the page."
            .into()
    }
}

pub(crate) type Loaded<T> = Result<T, Missing>;

/// What a part gives in place of an `async fn`, which a `wasm_split` function cannot be.
pub(crate) type Task<T> = Pin<Box<dyn Future<Output = T>>>;
