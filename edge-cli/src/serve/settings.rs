//! The servers' settings. Each is a flag and an environment variable.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueEnum};
use etcetera::BaseStrategy;
use teak_core::{Config, LimitProfile, ModelSource};

use crate::client::origin;

#[derive(Args)]
pub struct Listener {
    /// The address to serve on
    #[arg(long, env = "TEAK_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:3001")]
    pub listen: String,
    /// The least severe messages to log: error, warn, info or debug
    #[arg(long, env = "TEAK_LOG", value_name = "LEVEL", default_value = "info")]
    pub log: tracing::Level,
    /// How log lines are written to standard error
    #[arg(long, env = "TEAK_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Args)]
pub struct CoreSettings {
    /// The origin in every link. By default, http:// and the address served on
    #[arg(long, env = "TEAK_PUBLIC_URL", value_name = "URL", value_parser = origin)]
    pub public_url: Option<String>,
    /// Where the SQLite database and files are kept. By default, `teak` in the user's data folder
    #[arg(long, env = "TEAK_DATA_DIR", value_name = "FOLDER")]
    data_dir: Option<PathBuf>,
    /// A postgres:// address, to use PostgreSQL instead of SQLite
    #[arg(long, env = "TEAK_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    database_url: Option<String>,
    /// A teakapi_ key to give the owner at start. A new value revokes the last
    #[arg(long, env = "TEAK_BOOTSTRAP_KEY", value_name = "KEY", hide_env_values = true)]
    bootstrap_key: Option<String>,
    /// The model for search by meaning: a Hugging Face name, a folder, or `off`
    #[arg(long, env = "TEAK_EMBEDDING_MODEL", value_name = "MODEL", default_value = "Xenova/all-MiniLM-L6-v2")]
    embedding_model: String,
    /// The cosine similarity below which texts count as unrelated. It depends on the model
    #[arg(long, env = "TEAK_SIMILARITY_FLOOR", value_name = "0..1", default_value_t = 0.2, value_parser = fraction)]
    similarity_floor: f32,
    /// Which rates and plans apply: hosted, self-hosted or off
    #[arg(long, env = "TEAK_LIMITS", value_name = "PROFILE", default_value = "self-hosted")]
    limits: LimitProfile,
    /// The addresses or ranges whose X-Forwarded-For header is believed, with commas between them
    #[arg(long, env = "TEAK_TRUSTED_PROXIES", value_name = "RANGES", default_value = "127.0.0.0/8,::1")]
    trusted_proxies: String,
    /// Where models are downloaded from
    #[arg(
        long,
        env = "HF_ENDPOINT",
        value_name = "URL",
        default_value = "https://huggingface.co",
        hide_env_values = true
    )]
    model_hub: String,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..1.0).contains(number)).ok_or("it must be a number from 0 to below 1")
}

impl CoreSettings {
    pub fn into_config(self, public_url: String) -> Result<Config> {
        let folders = etcetera::choose_base_strategy()?;
        let cache = folders.cache_dir().join("teak/models");
        let embedding_model = match self.embedding_model.trim() {
            "off" => None,
            name => Some(ModelSource::new(name, &self.model_hub, &cache).context("TEAK_EMBEDDING_MODEL")?),
        };
        let proxies = self.trusted_proxies.split(',').filter(|proxy| !proxy.trim().is_empty()).map(teak_core::network);
        let trusted_proxies =
            proxies.collect::<Result<_, _>>().map_err(|fault| anyhow!("TEAK_TRUSTED_PROXIES: {fault}"))?;
        // An empty variable is how many tools say "not set", and a secret read from a file often ends in a line break.
        let given =
            |value: Option<String>| value.map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        Ok(Config {
            public_url,
            data_dir: self.data_dir.unwrap_or_else(|| folders.data_dir().join("teak")),
            database_url: given(self.database_url),
            bootstrap_key: given(self.bootstrap_key),
            embedding_model,
            similarity_floor: self.similarity_floor,
            limits: self.limits,
            trusted_proxies,
        })
    }
}

#[derive(Args)]
pub struct McpSettings {
    /// More origins whose pages may call /mcp, with commas between them
    #[arg(long, env = "TEAK_ALLOWED_ORIGINS", value_name = "ORIGINS", value_delimiter = ',', value_parser = origin)]
    pub allowed_origins: Vec<String>,
}

#[derive(Args)]
pub struct EdgeSettings {
    /// Where core runs, such as http://127.0.0.1:3002
    #[arg(long, env = "TEAK_CORE_URL", value_name = "URL", value_parser = origin)]
    pub core_url: String,
}
