//! `interlinked serve`, over HTTP.

/// Runs each function, which takes a [`Site`], as one test on each database.
macro_rules! on_both {
    ($($test:ident)+) => {
        mod sqlite {
            $(#[test]
            fn $test() {
                super::$test(crate::server::Site::sqlite());
            })+
        }

        mod postgres {
            $(#[test]
            #[ignore = "needs PostgreSQL; run `.ci/run clients postgres`"]
            fn $test() {
                super::$test(crate::server::Site::postgres());
            })+
        }
    };
}
pub(crate) use on_both;

mod access;
mod activity;
mod client;
mod gate;
mod leases;
mod mail;
mod oauth;
mod operation;
mod outside;
mod replicas;
mod site;
mod typescript;

pub use self::client::{Client, Reply, each};
pub use self::outside::node;
pub use self::site::{PASSWORD, Server, Site};
