//! The groups of tools that a client can choose between.

use teak_proto::Refusal;

#[derive(Clone, Copy, PartialEq)]
pub enum Toolset {
    Cards,
    Reading,
    Library,
}

impl Toolset {
    pub const ALL: &[Self] = &[Self::Cards, Self::Reading, Self::Library];

    /// Names with commas between them. None means all.
    pub fn named(names: &str) -> Result<Vec<Self>, Refusal> {
        let chosen = names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(|name| match name {
            "cards" => Ok(Self::Cards),
            "reading" => Ok(Self::Reading),
            "library" => Ok(Self::Library),
            _ => Err(Refusal::invalid(format!("toolsets: `{name:.64}` is not one of cards, reading, library"))),
        });
        let chosen: Vec<Self> = chosen.collect::<Result<_, _>>()?;
        Ok(if chosen.is_empty() { Self::ALL.to_vec() } else { chosen })
    }
}
