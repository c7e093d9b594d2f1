use alloy_primitives::Address;
use normalize::{link_text, linked_address};

const PAYEE: Address = Address::repeat_byte(0xab);
const CONTRACT: Address = Address::repeat_byte(0xcd);

fn read(text: &str) -> Option<Address> {
    linked_address(text, "Octo-Cat", 61_999, CONTRACT)
}

#[test]
fn the_text_is_read_however_it_was_pasted() {
    let text = link_text("octo-cat", PAYEE, 61_999, CONTRACT);
    for pasted in [
        format!("\u{feff}# My link\r\n\r\n“{text}.”\r\n"),
        text.to_uppercase(),
        text.replace(' ', " \r\n- "),
        text.replace("octo-cat", "**@octo-cat**"),
        format!("{text}\n{text}"),
        format!("{}\n{text}", link_text("octo-cat", CONTRACT, 1, CONTRACT)),
    ] {
        assert_eq!(read(&pasted), Some(PAYEE), "{pasted}");
    }
    // A login may be one of the text's own words.
    assert_eq!(
        linked_address(&link_text("address", PAYEE, 1, CONTRACT), "address", 1, CONTRACT),
        Some(PAYEE)
    );
}

#[test]
fn the_text_must_name_the_owner_one_address_the_chain_and_the_contract() {
    let text = link_text("octo-cat", PAYEE, 61_999, CONTRACT);
    for wrong in [
        String::new(),
        link_text("octo", PAYEE, 61_999, CONTRACT),
        link_text("octo-cat-2", PAYEE, 61_999, CONTRACT),
        link_text("octo-cat", PAYEE, 619_990, CONTRACT),
        link_text("octo-cat", PAYEE, 61_999, PAYEE),
        link_text("octo-cat", CONTRACT, 61_999, PAYEE),
        link_text("octo-cat", Address::ZERO, 61_999, CONTRACT),
        format!("{text}\n{}", link_text("octo-cat", CONTRACT, 61_999, CONTRACT)),
        text.replace("address 0x", "address 0x0"),
        format!("octo-cat {PAYEE} 61999 {CONTRACT}"),
    ] {
        assert_eq!(read(&wrong), None, "{wrong}");
    }
}
