//! Messages on standard input and output. Unlike lsp-server's own transport, it outlives a malformed message.

use std::io::ErrorKind;
use std::thread::JoinHandle;

use crossbeam_channel::unbounded;
use lsp_server::{Connection, Message, Notification, Request};

/// The thread ends when the connection has been dropped and all is written.
pub fn stdio() -> (Connection, JoinHandle<()>) {
    let ((sender, outgoing), (incoming, receiver)) = (unbounded::<Message>(), unbounded());
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        loop {
            match Message::read(&mut input) {
                Ok(Some(mut message)) => {
                    if let Message::Request(Request { params, .. })
                    | Message::Notification(Notification { params, .. }) = &mut message
                    {
                        crate::protocol::mend_uris(params);
                    }
                    let _ = incoming.send(message);
                }
                Err(error) if error.kind() == ErrorKind::InvalidData => eprintln!("jvouch: ignored a message: {error}"),
                Ok(None) | Err(_) => return,
            }
        }
    });
    let write = move || _ = outgoing.iter().try_for_each(|message| message.write(&mut std::io::stdout().lock()));
    (Connection { sender, receiver }, std::thread::spawn(write))
}
