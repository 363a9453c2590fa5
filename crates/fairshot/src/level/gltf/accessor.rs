//! Reads positions and indices. The `gltf` crate's readers panic on damaged files and do not
//! take quantised positions, so these check every range themselves.

use ::gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType, Type};
use ::gltf::json::buffer::View;
use ::gltf::json::validation::Checked::Valid;
use ::gltf::json::{Accessor, Index};

use super::buffers::Buffers;
use super::document::{Document, lookup};

/// Checked elements of `N` numbers each, which are decoded only when asked for.
pub(crate) struct Elements<'bytes, const N: usize> {
    count: usize,
    /// Without it, every element that is not replaced is zero.
    dense: Option<Run<'bytes>>,
    /// Which elements are replaced, in rising order, and their values.
    sparse: Option<(Run<'bytes>, Run<'bytes>)>,
    divisor: Option<f64>,
}

/// Evenly spaced elements that are known to lie within their bytes.
struct Run<'bytes> {
    bytes: &'bytes [u8],
    stride: usize,
    count: usize,
    component: ComponentType,
}

impl<'bytes, const N: usize> Elements<'bytes, N> {
    pub(crate) fn new(
        document: &Document,
        index: Index<Accessor>,
        buffers: &'bytes Buffers,
    ) -> Result<Self, String> {
        let accessor = lookup(&document.accessors, index, "accessors")?;
        Self::checked(accessor, buffers).map_err(|cause| format!("accessors[{index}]: {cause}"))
    }

    fn checked(accessor: &Accessor, buffers: &'bytes Buffers) -> Result<Self, String> {
        let Valid(GenericComponentType(component)) = accessor.component_type else {
            return Err("it has an unknown componentType".into());
        };
        let (shape, shape_name) = match N {
            1 => (Type::Scalar, "SCALAR"),
            3 => (Type::Vec3, "VEC3"),
            _ => (Type::Vec4, "VEC4"),
        };
        if accessor.type_ != Valid(shape) {
            return Err(format!("its type must be {shape_name}"));
        }
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let dense = accessor
            .buffer_view
            .map(|view| Run::new::<N>(buffers, view, offset, count, component))
            .transpose()?;
        let mut elements = Self { count, dense, sparse: None, divisor: None };
        if let Some(sparse) = &accessor.sparse {
            let (indices, values) = (&sparse.indices, &sparse.values);
            let Valid(IndexComponentType(index_type)) = indices.component_type else {
                return Err("its sparse indices have an unknown componentType".into());
            };
            let count = usize::try_from(sparse.count.0).unwrap_or(usize::MAX);
            elements.sparse = Some((
                Run::new::<1>(
                    buffers,
                    indices.buffer_view,
                    indices.byte_offset.0,
                    count,
                    index_type,
                )?,
                Run::new::<N>(buffers, values.buffer_view, values.byte_offset.0, count, component)?,
            ));
        }
        elements.divisor = accessor.normalized.then(|| full_scale(component)).flatten();
        Ok(elements)
    }

    pub(crate) fn len(&self) -> usize {
        self.count
    }

    pub(crate) fn get(&self, index: usize) -> Option<[f64; N]> {
        if index >= self.count {
            return None;
        }
        let replaced = self
            .sparse
            .as_ref()
            .and_then(|(indices, values)| Some(values.get(indices.find(index)?)));
        let element =
            replaced.or_else(|| Some(self.dense.as_ref()?.get(index))).unwrap_or([0.0; N]);
        Some(match self.divisor {
            Some(divisor) => element.map(|part| (part / divisor).clamp(-1.0, 1.0)),
            None => element,
        })
    }
}

impl<'bytes> Run<'bytes> {
    fn new<const N: usize>(
        buffers: &'bytes Buffers,
        view: Index<View>,
        offset: u64,
        count: usize,
        component: ComponentType,
    ) -> Result<Self, String> {
        let (bytes, stride) = buffers.view(view)?;
        let size = N * component.size();
        let stride = stride.unwrap_or(size);
        let length =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes =
            usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..)?.get(..length));
        let bytes = bytes
            .ok_or_else(|| format!("its {count} elements do not fit in bufferViews[{view}]"))?;
        Ok(Self { bytes, stride, count, component })
    }

    fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        std::array::from_fn(|part| {
            let bytes = &self.bytes[index * self.stride + part * self.component.size()..];
            let two = || [bytes[0], bytes[1]];
            let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
            match self.component {
                ComponentType::I8 => bytes[0].cast_signed().into(),
                ComponentType::U8 => bytes[0].into(),
                ComponentType::I16 => i16::from_le_bytes(two()).into(),
                ComponentType::U16 => u16::from_le_bytes(two()).into(),
                ComponentType::U32 => u32::from_le_bytes(four()).into(),
                ComponentType::F32 => f32::from_le_bytes(four()).into(),
            }
        })
    }

    /// Where `wanted` is in a run of rising numbers.
    fn find(&self, wanted: usize) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match (self.get::<1>(middle)[0] as usize).cmp(&wanted) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

/// The integer that stands for 1 in a normalised accessor.
fn full_scale(component: ComponentType) -> Option<f64> {
    match component {
        ComponentType::I8 => Some(i8::MAX.into()),
        ComponentType::U8 => Some(u8::MAX.into()),
        ComponentType::I16 => Some(i16::MAX.into()),
        ComponentType::U16 => Some(u16::MAX.into()),
        ComponentType::U32 | ComponentType::F32 => None,
    }
}
