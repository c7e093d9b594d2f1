//! Errors that display as what to tell the user.

/// Makes an error enum, which has a `sentence` method, display as that sentence.
macro_rules! error_with_sentence {
    ($error:ty) => {
        impl core::fmt::Display for $error {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                formatter.write_str(self.sentence())
            }
        }

        impl core::error::Error for $error {}
    };
}
pub(crate) use error_with_sentence;
