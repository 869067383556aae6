//! Whether a window is covered, on Windows, which sends no event for that.
//!
//! To take a window for covered when it is not would freeze it in plain view, so only sure cases
//! count: it is on another virtual desktop, or one opaque window above it hides all of it.

use winit::window::Window;

/// A top-level window, as the compositor has it.
#[derive(Clone, Copy, Debug)]
struct Sheet {
    /// Left, top, right and bottom on the screen, without the shadow.
    edges: [i32; 4],
    /// Not hidden, minimised or on another virtual desktop.
    is_shown: bool,
    /// Not an overlay, nor of a shape or an opacity of its own.
    is_opaque: bool,
}

pub fn is_covered(window: &Window) -> bool {
    // A window with the keyboard is in use, whatever seems to be over it.
    let stack = stack_from(window).filter(|_| !window.has_focus());
    stack.is_some_and(|(own, above)| hides(&above, own))
}

fn hides(above: &[Sheet], own: Sheet) -> bool {
    let surrounds = |outer: [i32; 4]| {
        (0..2).all(|axis| outer[axis] <= own.edges[axis] && own.edges[axis + 2] <= outer[axis + 2])
    };
    let mut solid = above.iter().filter(|it| it.is_shown && it.is_opaque);
    !own.is_shown || solid.any(|sheet| surrounds(sheet.edges))
}

/// Other systems send `Occluded`, or withhold redraws.
#[cfg(not(windows))]
fn stack_from(_: &Window) -> Option<(Sheet, Vec<Sheet>)> {
    None
}

/// The window, and those above it.
#[cfg(windows)]
#[expect(unsafe_code, reason = "winit tells nothing of other windows")]
fn stack_from(window: &Window) -> Option<(Sheet, Vec<Sheet>)> {
    use windows_sys::Win32::Foundation::{HWND, RECT};
    use windows_sys::Win32::Graphics::Dwm::{
        DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DwmGetWindowAttribute,
    };
    use windows_sys::Win32::UI::WindowsAndMessaging::{
        GW_HWNDPREV, GWL_EXSTYLE, GetWindow, GetWindowLongW, IsIconic, IsWindowVisible,
        WS_EX_LAYERED, WS_EX_TOOLWINDOW, WS_EX_TRANSPARENT,
    };
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};

    /// The order can change while it is walked, and even form a circle.
    const MOST_WINDOWS: usize = 2000;
    const SEE_THROUGH: u32 = WS_EX_LAYERED | WS_EX_TRANSPARENT | WS_EX_TOOLWINDOW;

    let sheet = |handle: HWND| {
        let (mut frame, mut cloaked) = (RECT::default(), 0u32);
        // SAFETY: These calls fail harmlessly on a handle that has gone, and each attribute is
        // written to a value of its documented type and of the size given.
        unsafe {
            if IsWindowVisible(handle) == 0 {
                return None;
            }
            let read = |attribute: i32, into, size: usize| {
                (DwmGetWindowAttribute(handle, attribute as u32, into, size as u32) == 0)
                    .then_some(())
            };
            read(
                DWMWA_EXTENDED_FRAME_BOUNDS,
                (&raw mut frame).cast(),
                size_of::<RECT>(),
            )?;
            read(DWMWA_CLOAKED, (&raw mut cloaked).cast(), size_of::<u32>())?;
            Some(Sheet {
                edges: [frame.left, frame.top, frame.right, frame.bottom],
                is_shown: cloaked == 0 && IsIconic(handle) == 0,
                is_opaque: GetWindowLongW(handle, GWL_EXSTYLE) as u32 & SEE_THROUGH == 0,
            })
        }
    };
    let RawWindowHandle::Win32(handle) = window.window_handle().ok()?.as_raw() else {
        return None;
    };
    let own = handle.hwnd.get() as HWND;
    let upwards = std::iter::successors(Some(own), |&below| {
        // SAFETY: For a handle that has gone, it returns null.
        Some(unsafe { GetWindow(below, GW_HWNDPREV) }).filter(|above| !above.is_null())
    });
    let above = upwards.skip(1).take(MOST_WINDOWS).filter_map(sheet);
    Some((sheet(own)?, above.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_solid_window_over_all_of_it_or_another_desktop_hides_a_window() {
        let sheet = |edges, is_shown, is_opaque| Sheet {
            edges,
            is_shown,
            is_opaque,
        };
        let (own, screen) = (sheet([100, 100, 900, 700], true, true), [0, 0, 1920, 1080]);
        for (above, expected) in [
            (sheet(screen, true, true), true),
            (own, true),
            (sheet([101, 0, 1920, 1080], true, true), false),
            (sheet([0, 0, 1920, 699], true, true), false),
            (sheet(screen, false, true), false),
            (sheet(screen, true, false), false),
        ] {
            assert_eq!(hides(&[above], own), expected, "{above:?}");
        }
        assert!(!hides(&[], own));
        assert!(hides(&[], sheet(own.edges, false, true)));
    }
}
