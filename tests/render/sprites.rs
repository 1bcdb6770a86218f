//! The game decodes the pixels that the baker encoded.

use std::array;
use thirteen_below::glyphs::Sprite;
use thirteen_below_glyphs::Glyphs;

#[test]
fn every_sprite_decodes_to_its_baked_cell() {
    let baked_sprites = Glyphs::read("glyphs").unwrap().sprites;
    assert_eq!(baked_sprites.len(), Sprite::ALL.len(), "the number of sprites");
    for (sprite, baked) in Sprite::ALL.into_iter().zip(baked_sprites) {
        let get_index = |x: usize, y: usize| sprite.get_pixel(x as i32, y as i32).get_index() as u8;
        let decoded: [[u8; 16]; 16] = array::from_fn(|y| array::from_fn(|x| get_index(x, y)));
        assert_eq!(
            (sprite.get_name(), decoded),
            (baked.name.as_str(), baked.cell.0),
            "the name and the pixels"
        );
    }
}
