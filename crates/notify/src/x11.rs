//! The flash under X11, which Wayland desktops show through XWayland.

use x11rb::connection::Connection;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ClipOrdering, ConnectionExt as _, CreateWindowAux, PropMode, Rectangle, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT, NONE};

use crate::{Attempt, FLASH, OPACITY};

/// One white window over the root, which spans every monitor. It goes with the connection.
pub fn flash() -> Attempt {
    let (server, number) = x11rb::connect(None)?;
    let screen = &server.setup().roots[number];
    let (width, height) = (screen.width_in_pixels, screen.height_in_pixels);
    let window = server.generate_id()?;
    // The window manager leaves such a window alone, so it gets no frame and no focus.
    let unmanaged =
        CreateWindowAux::new().override_redirect(1).background_pixel(screen.white_pixel);
    let (depth, class) = (COPY_DEPTH_FROM_PARENT, WindowClass::INPUT_OUTPUT);
    server.create_window(
        depth,
        window,
        screen.root,
        0,
        0,
        width,
        height,
        0,
        class,
        COPY_FROM_PARENT,
        &unmanaged,
    )?;
    let shape = |kind, parts: &[Rectangle]| -> Attempt {
        Ok(server
            .shape_rectangles(SO::SET, kind, ClipOrdering::UNSORTED, window, 0, 0, parts)?
            .check()?)
    };
    shape(SK::INPUT, &[])?;

    let atom = |name: &str| server.intern_atom(false, name.as_bytes());
    let compositor = atom(&format!("_NET_WM_CM_S{number}"))?.reply()?.atom;
    if server.get_selection_owner(compositor)?.reply()?.owner == NONE {
        // Nothing blends windows here, so the window is one line in every few.
        let rows = (0..height.cast_signed()).step_by(OPACITY.recip() as usize);
        shape(
            SK::BOUNDING,
            &rows.map(|y| Rectangle { x: 0, y, width, height: 1 }).collect::<Vec<_>>(),
        )?;
    } else {
        let property = atom("_NET_WM_WINDOW_OPACITY")?.reply()?.atom;
        let opacity = (OPACITY * f64::from(u32::MAX)) as u32;
        server.change_property32(
            PropMode::REPLACE,
            window,
            property,
            AtomEnum::CARDINAL,
            &[opacity],
        )?;
    }
    server.map_window(window)?.check()?;
    std::thread::sleep(FLASH);
    Ok(())
}
