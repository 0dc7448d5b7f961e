use interlinked_config::Config;
use jiff::SignedDuration;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub age: SignedDuration,
    /// Of all automatic checkpoints together, and of what any one checkpoint adds.
    pub total_bytes: u64,
    pub file_bytes: u64,
}

impl Limits {
    pub fn of(config: &Config) -> Self {
        const MEGABYTE: f64 = (1 << 20) as f64;
        const DAY: f64 = 24.0 * 60.0 * 60.0;
        let amount = |name: &str, default: f64| {
            let layers = config.settings.iter().filter(|setting| setting.key.id == "checkpoints");
            layers.rev().find_map(|setting| setting.value[name].as_f64()).unwrap_or(default)
        };
        let age = SignedDuration::try_from_secs_f64(amount("max_age_days", 14.0) * DAY);
        Self {
            age: age.unwrap_or(SignedDuration::MAX),
            total_bytes: (amount("max_total_mb", 1024.0) * MEGABYTE) as u64,
            file_bytes: (amount("max_file_mb", 32.0) * MEGABYTE) as u64,
        }
    }
}
