using System;

namespace Fairshot
{
    /// <summary>An entity, the same on the server and on every client. A player is one too, from 1 to 128.</summary>
    public struct Entity : IEquatable<Entity>
    {
        /// <summary>No entity.</summary>
        public static readonly Entity None = default(Entity);

        /// <summary>The one that holds the fields of the whole match.</summary>
        public static readonly Entity Match = new Entity(134217728);

        /// <summary>Its number.</summary>
        public readonly uint Id;

        /// <summary>The entity with this number.</summary>
        public Entity(uint id) { Id = id; }

#pragma warning disable 1591 // These mean what they always do.
        public static bool operator ==(Entity a, Entity b) => a.Id == b.Id;
        public static bool operator !=(Entity a, Entity b) => a.Id != b.Id;
        public bool Equals(Entity other) => this == other;
        public override bool Equals(object other) => other is Entity && this == (Entity)other;
        public override int GetHashCode() => (int)Id;
        public override string ToString() => Id.ToString();
    }
}
