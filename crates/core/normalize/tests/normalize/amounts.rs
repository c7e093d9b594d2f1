use normalize::{AddressError, AmountError, WEI_PER_GEN, clean_text, format_gen, parse_address, parse_gen};
use proptest::prelude::*;

const ADDRESS: &str = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";

#[test]
fn amounts_are_read_as_people_type_them() {
    for (texts, thousandths) in [
        (&["1.5", "1,5", " 1.50 GEN ", "1,5gen", "GEN 1.5", "+1.5", "1.500", "\u{feff}01.5\r\n"][..], 1_500),
        (&[".5", ",5", "0,500"], 500),
        (&["1500", "1 500", "1\u{202f}500,00", "1,500.0", "1.500,0", "1'500", "1_500", "1500."], 1_500_000),
        (&["1,000,000", "1.000.000"], 1_000_000_000),
        (&["1234,567"], 1_234_567),
        (&["0", "0.0000000000000000000000"], 0),
    ] {
        for text in texts {
            assert_eq!(parse_gen(text), Ok(thousandths * WEI_PER_GEN / 1000), "{text}");
        }
    }
    assert_eq!(parse_gen("0.000000000000000001"), Ok(1));
}

#[test]
fn a_doubtful_amount_is_refused_with_its_cause() {
    for (texts, error) in [
        (&["", "  "][..], AmountError::Empty),
        (&["1,500", "999,000 GEN"], AmountError::Ambiguous),
        (&["-1", "−0.5", "-0"], AmountError::Negative),
        (&["1e3", "1.5E-2"], AmountError::Exponent),
        (&["1 5", "1.2.3", "1,5.0", "1..5", "1.5 0", "0,100,000"], AmountError::Grouping),
        (&["0.0000000000000000001"], AmountError::TooPrecise),
        (&["340282366920938463464", &"9".repeat(1 << 20)], AmountError::TooLarge),
        (&["GEN", ".", "NaN", "0x10", "1 ETH", "$5", "1k", "١"], AmountError::NotANumber),
    ] {
        for text in texts {
            assert_eq!(parse_gen(text), Err(error), "{text:.30}");
        }
    }
}

#[test]
fn amounts_are_written_exactly() {
    assert_eq!([0, 1, 10 * WEI_PER_GEN].map(format_gen), ["0", "0.000000000000000001", "10"]);
}

#[test]
fn an_address_in_one_case_needs_no_checksum_and_a_mixed_one_does() {
    let address = parse_address(ADDRESS).unwrap();
    for text in [ADDRESS.to_lowercase(), ADDRESS.to_uppercase(), format!(" {ADDRESS}\n"), ADDRESS[2..].into()]
    {
        assert_eq!(parse_address(&text), Ok(address));
    }
    assert_eq!(parse_address(&ADDRESS.replace("5a", "5A")), Err(AddressError::Checksum));
    assert_eq!(parse_address(&ADDRESS[..41]), Err(AddressError::Malformed));
    assert_eq!(parse_address(&format!("{ADDRESS}0")), Err(AddressError::Malformed));
    assert_eq!(parse_address(" "), Err(AddressError::Empty));
}

#[test]
fn text_is_the_same_however_it_was_saved() {
    assert_eq!(clean_text("\u{feff} a\r\n\r\n b\rc\n"), "a\n\n b\nc");
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn every_amount_survives_being_written_and_read(wei: u128, shift in 0..128_u32) {
        prop_assert_eq!(parse_gen(&format_gen(wei >> shift)), Ok(wei >> shift));
    }

    #[test]
    fn an_accepted_amount_keeps_its_digits(text in "[0-9]{0,4}([., _’\u{a0}eé-][0-9]{0,4}){0,3}") {
        let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "").trim_matches('0').to_owned();
        if let Ok(wei) = parse_gen(&text) {
            prop_assert_eq!(digits(&wei.to_string()), digits(&text));
        }
    }
}
