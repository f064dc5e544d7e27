//! The black-box suite: one binary that drives the built commands.

mod bulk;
mod cards;
mod cli;
mod clients;
mod detection;
mod grpc;
mod idempotency;
mod keys;
mod lifecycle;
mod listing;
mod mcp_protocol;
mod mcp_tools;
mod meaning;
mod rest;
mod search;
mod tags;
