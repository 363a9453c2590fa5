using System;

namespace Fairshot
{
    /// <summary>The present state of a server, a client or a turn. It is good for as long as they are.</summary>
    public struct View
    {
        readonly Handle handle;
        readonly NativeObject source;

        internal View(Handle handle, NativeObject source) { this.handle = handle; this.source = source; }

        /// <summary>The last tick that ran, or the one that is running.</summary>
        public uint Tick => Check(Native.fs_view_tick(handle, out uint tick)) ? tick : 0;

        /// <summary>A hash of the whole state, the same on every platform and in every language.</summary>
        public ulong Hash() => Check(Native.fs_view_hash(handle, out ulong hash)) ? hash : 0;

        /// <summary>The entities of a kind, or of every kind, in order of id.</summary>
        public EntityList Entities(Name kind = default(Name)) => new EntityList(this, kind);

        /// <summary>The name of an entity's kind, or null if there is no such entity.</summary>
        public string Kind(Entity entity) =>
            Check(Native.fs_view_kind(handle, entity, out Name name)) ? name.ToString() : null;

        /// <summary>The player that an entity belongs to, or none.</summary>
        public Entity Owner(Entity entity) =>
            Check(Native.fs_view_owner(handle, entity, out Entity player)) ? player : Entity.None;

        /// <summary>A field. The error for an unknown one lists those that the entity has.</summary>
        public T Get<T>(Entity entity, Field<T> field)
        {
            Check(Native.fs_view_get(handle, entity, field.Name, out Value value));
            return Conversions.Read<T>(value);
        }

        /// <summary>The seconds until a timer ends, or 0.</summary>
        public double TimeLeft(Entity entity, TimerField timer) =>
            Check(Native.fs_view_time_left(handle, entity, timer.Name, out double seconds)) ? seconds : 0;

        /// <summary>Where an entity is, with its parents accounted for.</summary>
        public WorldPose Pose(Entity entity)
        {
            Check(Native.fs_view_pose(handle, entity, out WorldPose pose));
            return pose;
        }

        /// <summary>Where a character looks and fires from.</summary>
        public Vec3 Eye(Entity entity)
        {
            Check(Native.fs_view_eye(handle, entity, out Vec3 eye));
            return eye;
        }

        /// <summary>The weapon that a character holds, if any.</summary>
        public HeldWeapon? HeldWeapon(Entity entity) =>
            Check(Native.fs_view_held_weapon(handle, entity, out HeldWeapon held)) ? held : (HeldWeapon?)null;

        /// <summary>The name of a weapon, whose number is its place in the table.</summary>
        public string WeaponName(int weapon)
        {
            Check(Native.fs_view_weapon_name(handle, Interop.Unsigned(weapon, nameof(weapon)), out Name name));
            return name.ToString();
        }

        /// <summary>Finds the first thing that a query meets. Hits, walls and OnBeforeDamage cannot cast.</summary>
        public bool Cast(Query query, out Contact contact)
        {
            var given = query.Describe();
            var met = Contact.Blank;
            bool hasMet = Check(Native.fs_view_cast(handle, ref given, ref met));
            contact = new Contact(met);
            return hasMet;
        }

        /// <summary>Fills as much of an array as it can, and says how many entities there are.</summary>
        internal int List(Name kind, Entity[] entities) =>
            Check(Native.fs_view_entities(handle, kind, entities, (UIntPtr)entities.Length, out UIntPtr count))
                ? (int)count : 0;

        bool Check(int result) => source == null ? Interop.Check(result) : source.Check(result);
    }

    /// <summary>Where an entity is in the world.</summary>
    public struct WorldPose
    {
        /// <summary>For a character, between its feet.</summary>
        public Vec3 Position;

        /// <summary>A character stays upright, and turns by its aim.</summary>
        public Quat Rotation;
    }

    /// <summary>The weapon in a character's hands.</summary>
    public struct HeldWeapon
    {
        /// <summary>Its place in the table.</summary>
        public int Weapon;

        /// <summary>Rounds in it, which only its owner and the server know.</summary>
        public int Loaded;

        /// <summary>The same for those that are carried.</summary>
        public int Reserve;
    }

    /// <summary>A ray or a swept ball, which meets what a shot would.</summary>
    public struct Query
    {
        /// <summary>Where it starts.</summary>
        public Vec3 From;

        /// <summary>How far it goes, and which way.</summary>
        public Vec3 Delta;

        /// <summary>0 for a ray.</summary>
        public double Radius;

        /// <summary>An entity that it passes through.</summary>
        public Entity Ignore;

        internal unsafe FsQuery Describe() => new FsQuery
        {
            Size = (UIntPtr)sizeof(FsQuery), From = From, Delta = Delta, Radius = Radius, Ignore = Ignore,
        };
    }

    /// <summary>What a query met.</summary>
    public struct Contact
    {
        readonly FsContact met;

        internal Contact(FsContact met) { this.met = met; }

        /// <summary>An entity, or none for the level.</summary>
        public Entity Target => met.Target;

        /// <summary>Where.</summary>
        public Vec3 Point => met.Point;

        /// <summary>Out of the surface.</summary>
        public Vec3 Normal => met.Normal;

        /// <summary>From the start, in metres.</summary>
        public double Distance => met.Distance;

        /// <summary>The zone of the hitbox, if it was one.</summary>
        public Zone? Zone => met.IsHitbox != 0 ? met.Zone : (Zone?)null;

        internal static unsafe FsContact Blank => new FsContact { Size = (UIntPtr)sizeof(FsContact) };
    }
}
