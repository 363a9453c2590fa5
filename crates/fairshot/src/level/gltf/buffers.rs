//! The bytes behind a document: the GLB's own chunk, data URIs and files beside it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::path::{Component, Path};

use ::gltf::json::Index;
use ::gltf::json::buffer::{Buffer, View};
use data_url::DataUrl;

use super::document::{Document, lookup};
use crate::level::limits;
use crate::level::load::read_file;

/// Loads each buffer on first use, so that one holding only images or animation may be missing.
pub(crate) struct Buffers<'file> {
    document: &'file Document,
    chunk: Option<&'file [u8]>,
    folder: Option<&'file Path>,
    loaded: Vec<OnceCell<Result<Cow<'file, [u8]>, String>>>,
    bytes_left: Cell<u64>,
}

impl<'file> Buffers<'file> {
    pub(crate) fn new(
        document: &'file Document,
        chunk: Option<&'file [u8]>,
        folder: Option<&'file Path>,
        bytes_read: usize,
    ) -> Self {
        let loaded = vec![OnceCell::new(); document.buffers.len()];
        let bytes_left = Cell::new(limits::FILE_BYTES.saturating_sub(bytes_read as u64));
        Self { document, chunk, folder, loaded, bytes_left }
    }

    /// The bytes of a view, and its stride if it has one.
    pub(super) fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), String> {
        let view = lookup(&self.document.buffer_views, index, "bufferViews")?;
        let buffer = lookup(&self.document.buffers, view.buffer, "buffers")?;
        let bytes = self.loaded[view.buffer.value()].get_or_init(|| self.load(buffer));
        let bytes = bytes.as_ref().map_err(|cause| format!("buffers[{}] {cause}", view.buffer))?;
        let start = view.byte_offset.unwrap_or_default().0;
        let end = start.saturating_add(view.byte_length.0);
        if end > bytes.len() as u64 {
            return Err(format!(
                "bufferViews[{index}] ends at byte {end}, but buffers[{}] has {}; is it truncated?",
                view.buffer,
                bytes.len()
            ));
        }
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        Ok((&bytes[start as usize..end as usize], stride))
    }

    fn load(&self, buffer: &Buffer) -> Result<Cow<'file, [u8]>, String> {
        let Some(uri) = &buffer.uri else {
            return Ok(self.chunk.ok_or("has no uri, and the file has no binary chunk")?.into());
        };
        if let Ok(data) = DataUrl::process(uri) {
            return Ok(data
                .decode_to_vec()
                .map_err(|_| "has a data URI that is not base64")?
                .0
                .into());
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if uri.contains(':') || !Path::new(&name).components().all(stays_inside) {
            return Err(format!("is at {uri:?}; it must be a file in the glTF's folder or below"));
        }
        let folder = self.folder.ok_or_else(|| {
            format!("is in the file {name:?}; load it by path, or export it as GLB")
        })?;
        let bytes = read_file(&folder.join(&name), self.bytes_left.get())
            .map_err(|error| format!("cannot be read from {name:?}: {error}"))?;
        self.bytes_left.update(|left| left - bytes.len() as u64);
        Ok(bytes.into())
    }
}
