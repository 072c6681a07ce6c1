//! A real browser and a real policy, on names whose addresses the test decides.

use std::sync::Arc;

use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::assert_error;
use super::internet::{Internet, PUBLIC};
use crate::command::{Code, Target};
use crate::network::Network;
use crate::network::forward::read_head;
use crate::{Command, Host, Policy, Reply, Result, Session};

const PRIVATE: &str = "10.0.0.1";

async fn answer(mut stream: TcpStream) -> std::io::Result<()> {
    read_head(&mut stream).await?;
    stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n<h1>Shop</h1>").await
}

/// Opens the shop in the tab, and then requests it from the host.
async fn visit(session: &Session) -> [Result<Reply>; 2] {
    let Ok(Reply::Tabs(tabs)) = session.execute(Command::Tabs).await else { panic!("the browser should start") };
    let url = || "http://shop.test/".to_owned();
    let open = Command::Navigate { target: Target::page(tabs[0].id), url: url(), options: Default::default() };
    let request = Command::Request { context: tabs[0].context, url: url(), options: Default::default() };
    [session.execute(open).await, session.execute(request).await]
}

#[tokio::test]
async fn a_granted_name_that_turns_private_needs_its_own_flag() {
    let internet = Arc::new(Internet::default());
    internet.serve(PUBLIC, 80, answer).await;
    internet.serve(PRIVATE, 80, answer).await;
    let host = Host::builder().build_on(Network::over(internet.clone(), None)).unwrap();
    let session = |policy: &str| host.session(Policy::from_toml(policy).unwrap()).build().unwrap();

    internet.name("shop.test", &[PUBLIC]);
    for result in visit(&session("allow = ['shop.test']")).await {
        result.unwrap();
    }

    internet.name("shop.test", &[PRIVATE]);
    for result in visit(&session("allow = ['shop.test']")).await {
        assert_error(&result.unwrap_err(), Code::Denied, "--allow-private shop.test");
    }
    assert!(!internet.dialled.lock().iter().any(|address| address.starts_with(PRIVATE)));

    for result in visit(&session("allow = ['shop.test']\nallow-private = ['shop.test']")).await {
        result.unwrap();
    }
}
