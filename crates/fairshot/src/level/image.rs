//! Terrain from PNG files.

use std::io::Cursor;

use png::{BitDepth, Decoder, Transformations};

use super::{LevelError, Terrain, limits};
use crate::math::Vec3;

/// A decoded PNG, of 8 or 16 bits a channel. Its top row is first.
pub(super) struct Image {
    pub(super) size: [usize; 2],
    /// Bytes in a channel, and channels in a pixel.
    depth: usize,
    channels: usize,
    bytes: Vec<u8>,
}

impl Terrain {
    /// Terrain from a 16-bit grey PNG, whose top row has the lowest z. `size` is as for [`new`](Self::new).
    pub fn from_png(bytes: &[u8], size: Vec3) -> Result<Self, LevelError> {
        let image = Image::decode(bytes).map_err(LevelError::new)?;
        Self::new(image.size[0], image.heights().map_err(LevelError::new)?, size)
    }
}

impl Image {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, String> {
        let unreadable = |error: png::DecodingError| format!("it is not a readable PNG: {error}");
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::EXPAND);
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let size @ [width, height] = <[u32; 2]>::from(reader.info().size()).map(|it| it as usize);
        let most = limits::TERRAIN_SIDE + 1;
        let length = reader.output_buffer_size().filter(|_| width <= most && height <= most);
        let too_large =
            || format!("it is {width} by {height} pixels; the limit is {most} each way");
        let mut bytes = vec![0; length.ok_or_else(too_large)?];
        let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
        let depth = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
        Ok(Self { size, depth, channels: frame.color_type.samples(), bytes })
    }

    /// Red, green and blue, to 8 bits. Transparency is ignored.
    pub(super) fn colour(&self, x: usize, y: usize) -> [u8; 3] {
        let first = (y * self.size[0] + x) * self.channels;
        self.colour_channels().map(|channel| self.bytes[(first + channel) * self.depth])
    }

    fn colour_channels(&self) -> [usize; 3] {
        if self.channels < 3 { [0; 3] } else { [0, 1, 2] }
    }

    fn heights(&self) -> Result<Vec<u16>, String> {
        if self.depth != 2 {
            return Err("it has 8 bits a sample or fewer; export the heights as 16-bit grey".into());
        }
        let pixels = || self.bytes.as_chunks::<2>().0.chunks_exact(self.channels);
        let [red, green, blue] = self.colour_channels();
        if let Some(at) = pixels().position(|it| it[red] != it[green] || it[red] != it[blue]) {
            let (x, y) = (at % self.size[0], at / self.size[0]);
            return Err(format!("pixel ({x}, {y}) is not grey; export the heights as 16-bit grey"));
        }
        Ok(pixels().map(|pixel| u16::from_be_bytes(pixel[red])).collect())
    }
}
