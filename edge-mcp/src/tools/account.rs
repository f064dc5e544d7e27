//! The caller's account.

use teak_proto::{Core, pb};

use super::{Effect::Reads, Outcome, Reply, Tool, inputs::Nothing, tool};

pub fn tools() -> Vec<Tool> {
    vec![tool(
        "teak_v1_get_me",
        "Get the account",
        Reads,
        me,
        "Whose library this is, how many cards it holds, and the person's language as `locale`.",
    )]
}

async fn me(core: Core, _: Nothing) -> Outcome {
    Reply::saying("Fetched the account", &core.accounts().get_me(pb::GetMeRequest {}).await?.into_inner().data)
}
