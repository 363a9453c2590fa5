namespace Fairshot
{
    /// <summary>A place or a direction, in metres. Y is up, and the axes are right-handed.</summary>
    public struct Vec3
    {
#pragma warning disable 1591 // These mean what they always do.
        public double X, Y, Z;

        public Vec3(double x, double y, double z) { X = x; Y = y; Z = z; }

        public double Length => System.Math.Sqrt(Dot(this));

        public double Dot(Vec3 other) => X * other.X + Y * other.Y + Z * other.Z;
        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator *(Vec3 a, double scale) => new Vec3(a.X * scale, a.Y * scale, a.Z * scale);
        public override string ToString() => $"({X}, {Y}, {Z})";
#pragma warning restore 1591
    }

    /// <summary>A rotation. It need not have unit length, and the default is no rotation.</summary>
    public struct Quat
    {
#pragma warning disable 1591
        public double X, Y, Z, W;

        public Quat(double x, double y, double z, double w) { X = x; Y = y; Z = z; W = w; }
#pragma warning restore 1591

        /// <summary>The rotation that undoes this one.</summary>
        public Quat Inverse => Native.fs_quat_inverse(this);

        /// <summary>A turn about an axis, anticlockwise when the axis points at the viewer.</summary>
        public static Quat FromAxisAngle(Vec3 axis, double radians) => Native.fs_quat_from_axis_angle(axis, radians);

        /// <summary>The rotation on the right, followed by the one on the left.</summary>
        public static Quat operator *(Quat second, Quat first) => Native.fs_quat_multiply(second, first);

        /// <summary>A vector, turned.</summary>
        public static Vec3 operator *(Quat rotation, Vec3 vector) => Native.fs_quat_rotate(rotation, vector);
    }

    /// <summary>Where someone looks. The default is level, along -Z.</summary>
    public struct Aim
    {
        /// <summary>In radians. Positive turns left.</summary>
        public double Yaw;

        /// <summary>In radians. Positive looks up.</summary>
        public double Pitch;

        /// <summary>An aim from radians.</summary>
        public Aim(double yaw, double pitch) { Yaw = yaw; Pitch = pitch; }

        /// <summary>The unit vector of the line of sight.</summary>
        public Vec3 Direction => Native.fs_aim_direction(this);

        /// <summary>The aim that looks along a vector of any length.</summary>
        public static Aim Along(Vec3 direction) => Native.fs_aim_along(direction);
    }

    /// <summary>
    /// Those functions of System.Math that differ between platforms, with the same bits on all. Use them in hooks.
    /// </summary>
    public static class Maths
    {
#pragma warning disable 1591
        public static double Sin(double x) => Native.fs_sin(x);
        public static double Cos(double x) => Native.fs_cos(x);
        public static double Tan(double x) => Native.fs_tan(x);
        public static double Asin(double x) => Native.fs_asin(x);
        public static double Acos(double x) => Native.fs_acos(x);
        public static double Atan2(double y, double x) => Native.fs_atan2(y, x);
        public static double Exp(double x) => Native.fs_exp(x);
        public static double Log(double x) => Native.fs_log(x);
        public static double Pow(double x, double y) => Native.fs_pow(x, y);
    }
}
