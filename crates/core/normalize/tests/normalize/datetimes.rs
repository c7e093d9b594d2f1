use normalize::parse_datetime;

#[test]
fn reads_the_forms_that_executors_and_forges_send() {
    assert_eq!(parse_datetime("1970-01-01T00:00:00Z"), Some(0));
    assert_eq!(parse_datetime("2024-02-29T23:59:59.999999Z"), Some(1_709_251_199));
    assert_eq!(parse_datetime("2026-12-31T21:00:00+00:00"), Some(1_798_750_800));
    assert_eq!(parse_datetime("2027-01-01T02:30:00+05:30"), Some(1_798_750_800));
    assert_eq!(parse_datetime("2026-12-31T13:00:00.000-08:00"), Some(1_798_750_800));
    assert_eq!(parse_datetime("2100-03-01T00:00:00"), Some(4_107_542_400));
}

#[test]
fn refuses_what_it_would_misread() {
    for text in ["", "2026-12-31", "2026-13-01T00:00:00Z", "2026-12-31T21:00:00+0200", "1969-12-31T00:00:00Z"]
    {
        assert_eq!(parse_datetime(text), None, "{text}");
    }
}
