//! The wrapping in which calldata travels, in a read and in a transaction.

/// How a payload spells its leader-only flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// False, as a zero byte. Studio's reader needs this one.
    Zero,
    /// False, as an empty string, which is how v0.6 writes have it.
    Empty,
    LeaderOnly,
}

/// `RLP([calldata, flag])`, with the code first for a deployment.
pub fn payload(code: Option<&[u8]>, calldata: &[u8], flag: Flag) -> Vec<u8> {
    let flag: &[u8] = match flag {
        Flag::Zero => &[0],
        Flag::Empty => &[],
        Flag::LeaderOnly => &[1],
    };
    let items: Vec<&[u8]> = code.into_iter().chain([calldata, flag]).collect();
    let mut out = Vec::new();
    alloy_rlp::encode_list::<_, [u8]>(&items, &mut out);
    out
}
