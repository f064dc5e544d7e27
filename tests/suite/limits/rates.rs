//! Rates and plans.

use serde_json::json;

use super::{assert_limited, first_refusal, through, unless, with_profile};

#[test]
fn an_account_has_60_snapshots_a_minute_and_an_ipv6_network_is_one_address() {
    let stack = with_profile("hosted");
    let user = stack.user();
    // With these, no key runs out of requests first.
    let keys = [(); 3].map(|()| user.with_scope("write"));

    let reserve = |n: usize| keys[n % 3].post("/v1/page-snapshots/upload", json!({ "bytes": 5 }));
    assert_limited(first_refusal(60, |n| unless(200, reserve(n))), "60");

    let mistaken = stack.with_key("nonsense");
    let guess = |n: usize| through(&mistaken, &format!("2001:db8:0:1:{n:x}::1"));
    assert_limited(first_refusal(60, |n| unless(401, guess(n))), "60");
    through(&mistaken, "2001:db8:0:2::1").refused(401, "INVALID_API_KEY");
}

#[test]
fn an_address_reads_the_catalog_600_times_a_minute() {
    let stack = with_profile("hosted");
    let visitor = stack.anonymous();

    assert_limited(first_refusal(600, |_| unless(200, visitor.get("/catalog/books"))), "600");

    visitor.elsewhere().get("/catalog/books").ok();
}
