//! The difference between two colors as a viewer with dichromacy sees them.

type Matrix = [[f64; 3]; 3];

/// Each transforms linear RGB. From Machado, Oliveira and Fernandes (2009), at severity 1.
pub const DICHROMACIES: [(&str, Matrix); 2] = [
    (
        "protanopia",
        [
            [0.152286, 1.052583, -0.204868],
            [0.114503, 0.786281, 0.099216],
            [-0.003882, -0.048116, 1.051998],
        ],
    ),
    (
        "deuteranopia",
        [
            [0.367322, 0.860646, -0.227968],
            [0.280085, 0.672501, 0.047413],
            [-0.011820, 0.042940, 0.968881],
        ],
    ),
];
const RGB_TO_XYZ: Matrix =
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]];

/// The CIE76 distance between two sRGB `colors` after the transform `dichromacy`.
pub fn measure_distance(colors: [[u8; 3]; 2], dichromacy: Matrix) -> f64 {
    let [first, second] = colors.map(|rgb| {
        convert_to_lab(
            transform_color(dichromacy, rgb.map(decode_srgb)).map(|value| value.clamp(0.0, 1.0)),
        )
    });
    first.iter().zip(second).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

fn transform_color(matrix: Matrix, color: [f64; 3]) -> [f64; 3] {
    matrix.map(|row| row.iter().zip(color).map(|(weight, value)| weight * value).sum())
}

fn decode_srgb(channel: u8) -> f64 {
    let value = f64::from(channel) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn convert_to_lab(linear_rgb: [f64; 3]) -> [f64; 3] {
    let [xyz, white] = [linear_rgb, [1.0; 3]].map(|rgb| transform_color(RGB_TO_XYZ, rgb));
    let [x, y, z] = [0, 1, 2].map(|axis| match xyz[axis] / white[axis] {
        ratio if ratio > 0.008856 => ratio.cbrt(),
        ratio => 7.787 * ratio + 16.0 / 116.0,
    });
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

#[test]
fn crimson_and_dark_green_are_close_only_with_protanopia() {
    let colors = [[0xff, 0x20, 0x60], [0x24, 0x54, 0x44]];
    let found = DICHROMACIES.map(|(_, matrix)| measure_distance(colors, matrix));
    assert!(found[0] < 15.0 && found[1] > 30.0, "expected under 15 and over 30, found {found:?}");
}
