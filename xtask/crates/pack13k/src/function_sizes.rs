//! Replaces the size of each function, which is hard to predict and easy to count, by a marker
//! byte that the code does not otherwise contain. The page restores the sizes.

use crate::wasm;

/// With fewer functions, the code that restores the sizes costs more than it saves.
const MIN_FUNCTION_COUNT: usize = 25;
/// From this opcode on, none has immediates, so a marker does not derail the model's parser.
const FIRST_MARKER: u8 = 0x45;

#[derive(Clone, Debug)]
pub struct SizeMarkers {
    pub marker: u8,
    /// Whether every size is padded to two bytes. Otherwise each has its shortest encoding.
    pub has_padding: bool,
    /// Offsets in the module of the bytes that were removed, in ascending order.
    pub removed_offsets: Vec<usize>,
}

/// Returns `module` up to the end of its code, with markers in place of sizes. `None` if that would
/// not pay, or if the page could not restore the module byte for byte.
pub fn replace_sizes(module: &[u8]) -> Option<(Vec<u8>, SizeMarkers)> {
    let bodies = wasm::parse_bodies(module).ok()?;
    let mut code = module[..bodies.get(..MIN_FUNCTION_COUNT)?[0].range.start].to_vec();
    let (mut marker_offsets, mut removed_offsets) = (Vec::new(), Vec::new());
    let mut has_padding = false;
    for wasm::Body { range, .. } in &bodies {
        let width = match module[range.clone()] {
            [..0x80, ..] => 1,
            [_, high @ ..0x80, ..] => {
                removed_offsets.push(range.start + 1);
                has_padding |= high == 0;
                2
            }
            _ => return None,
        };
        marker_offsets.push(code.len());
        code.push(0);
        code.extend(&module[range.start + width..range.end]);
    }
    let marker = (FIRST_MARKER..=u8::MAX).find(|byte| !code.contains(byte))?;
    for offset in marker_offsets {
        code[offset] = marker;
    }
    let is_restorable = !has_padding || removed_offsets.len() == bodies.len();
    is_restorable.then_some((code, SizeMarkers { marker, has_padding, removed_offsets }))
}

impl SizeMarkers {
    /// Returns the JavaScript arguments that encode a size held in the variable `token`.
    pub fn get_size_expression(&self) -> &'static str {
        if self.has_padding {
            // The first may exceed 255, which a `Uint8Array` truncates.
            "token|128,token>>7"
        } else {
            "...token>>7?[token&127|128,token>>7]:[token]"
        }
    }

    /// Undoes [`replace_sizes`] as the page does.
    pub fn restore_sizes(&self, code: &[u8]) -> Vec<u8> {
        let mut pieces = code.split(|&byte| byte == self.marker);
        let mut module = pieces.next().unwrap_or_default().to_vec();
        for body in pieces {
            match body.len() {
                size @ ..0x80 if !self.has_padding => module.push(size as u8),
                size => module.extend([size as u8 | 0x80, (size >> 7) as u8]),
            }
            module.extend(body);
        }
        module
    }
}
