mod cases;
mod examples;
mod facts;
mod history;
mod properties;
mod support;
mod team;
