#if UNITY_5_3_OR_NEWER
using UnityEngine;

namespace Fairshot
{
    /// <summary>Unity's axes are left-handed, so these mirror Z. Forward is then forward in both.</summary>
    public static class UnityConversions
    {
        /// <summary>A place or a direction, for Unity.</summary>
        public static Vector3 ToUnity(this Vec3 it) => new Vector3((float)it.X, (float)it.Y, (float)-it.Z);

        /// <summary>A rotation, for Unity.</summary>
        public static Quaternion ToUnity(this Quat it) =>
            new Quaternion((float)-it.X, (float)-it.Y, (float)it.Z, (float)it.W);

        /// <summary>A place or a direction, for Fairshot. Half extents are not to be mirrored.</summary>
        public static Vec3 ToFairshot(this Vector3 it) => new Vec3(it.x, it.y, -it.z);

        /// <summary>A rotation, for Fairshot.</summary>
        public static Quat ToFairshot(this Quaternion it) => new Quat(-it.x, -it.y, it.z, it.w);
    }
}
#endif
