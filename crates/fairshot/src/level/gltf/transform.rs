use ::gltf::json::Node;

/// An affine transform, as three axes and a translation. It is in `f64` so that a mesh far from
/// the origin keeps its detail.
#[derive(Clone, Copy)]
pub(super) struct Transform([[f64; 3]; 4]);

impl Transform {
    pub(super) const IDENTITY: Self =
        Self([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]]);

    pub(super) fn of(node: &Node) -> Self {
        match node.matrix {
            Some(matrix) => {
                Self([0, 4, 8, 12].map(|column| [0, 1, 2].map(|row| matrix[column + row].into())))
            }
            None => Self::from_parts(
                node.translation.map(|parts| parts.map(f64::from)),
                node.rotation.map(|parts| parts.0.map(f64::from)),
                node.scale.map(|parts| parts.map(f64::from)),
            ),
        }
    }

    pub(super) fn from_parts(
        translation: Option<[f64; 3]>,
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
    ) -> Self {
        let [x, y, z, w] = rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
        // Dividing by the length allows for quaternions that were saved with few digits.
        let length_squared = x * x + y * y + z * z + w * w;
        let s = if length_squared > 0.0 { 2.0 / length_squared } else { 0.0 };
        let [scale_x, scale_y, scale_z] = scale.unwrap_or([1.0; 3]);
        Self([
            [1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)]
                .map(|part| part * scale_x),
            [s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)]
                .map(|part| part * scale_y),
            [s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)]
                .map(|part| part * scale_z),
            translation.unwrap_or_default(),
        ])
    }

    /// `child` first, and then this.
    pub(super) fn after(&self, child: &Self) -> Self {
        let [x, y, z, translation] = child.0;
        Self([self.direction(x), self.direction(y), self.direction(z), self.point(translation)])
    }

    pub(super) fn point(&self, point: [f64; 3]) -> [f64; 3] {
        let turned = self.direction(point);
        [0, 1, 2].map(|axis| turned[axis] + self.0[3][axis])
    }

    /// Whether it turns a mesh inside out, so that its winding must be reversed.
    pub(super) fn mirrors(&self) -> bool {
        let [a, b, c, _] = self.0;
        let volume = a[0] * (b[1] * c[2] - b[2] * c[1])
            + a[1] * (b[2] * c[0] - b[0] * c[2])
            + a[2] * (b[0] * c[1] - b[1] * c[0]);
        volume < 0.0
    }

    fn direction(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.0[0][axis] * x + self.0[1][axis] * y + self.0[2][axis] * z)
    }
}
