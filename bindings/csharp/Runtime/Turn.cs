using System;
using static Fairshot.Interop;

namespace Fairshot
{
    /// <summary>One call of a hook. It is good until the hook returns, and on that thread alone.</summary>
    public unsafe struct Turn
    {
        readonly Handle handle;

        internal Turn(Handle handle) { this.handle = handle; }

        /// <summary>The state that the hook is running in.</summary>
        public View View => new View(Native.fs_turn_view(handle), null);

        /// <summary>Whether this is the real tick, and not a client's prediction of it.</summary>
        public bool IsServer => Check(Native.fs_turn_is_server(handle, out byte answer)) && answer != 0;

        internal string CommandName => Check(Native.fs_turn_command(handle, out Name name)) ? name.ToString() : null;

        /// <summary>Whether this side knows what an entity does: the server of all, a client of its own.</summary>
        public bool IsCertain(Entity entity) =>
            Check(Native.fs_turn_is_certain(handle, entity, out byte answer)) && answer != 0;

        /// <summary>One field of a player's input, or null while their input is only a guess.</summary>
        public T? Input<T>(Entity player, Field<T> field) where T : struct =>
            Check(Native.fs_turn_input(handle, player, field.Name, out Value it)) ? Conversions.Read<T>(it) : (T?)null;

        /// <summary>A number from 0 up to 1 that depends only on an entity, the tick and the ordinal.</summary>
        public double Roll(Entity entity, uint ordinal = 0) =>
            Check(Native.fs_turn_roll(handle, entity, ordinal, out double number)) ? number : 0;

        /// <summary>Writes a field. A number out of its range is clamped, and reported by an Overflow event.</summary>
        public void Set<T>(Entity entity, Field<T> field, T value) =>
            Check(Native.fs_turn_set(handle, entity, field.Name, Conversions.Write(value)));

        /// <summary>Starts a timer, for up to a day.</summary>
        public void StartTimer(Entity entity, TimerField timer, double seconds) =>
            Check(Native.fs_turn_start_timer(handle, entity, timer.Name, seconds));

        /// <summary>Reports an event. A field that is not given is zero.</summary>
        public void Emit(Entity source, Name name) => Emit(source, name, null, 0);

        /// <summary>The same with a field.</summary>
        public void Emit(Entity source, Name name, NamedValue value) => Emit(source, name, &value, 1);

        /// <summary>The same with two.</summary>
        public void Emit(Entity source, Name name, NamedValue first, NamedValue second)
        {
            var values = stackalloc NamedValue[2];
            values[0] = first;
            values[1] = second;
            Emit(source, name, values, 2);
        }

        /// <summary>The same with any number. This one allocates, unless it is given an array.</summary>
        public void Emit(Entity source, Name name, params NamedValue[] values)
        {
            fixed (NamedValue* first = values) Emit(source, name, first, NotNull(values, nameof(values)).Length);
        }

        /// <summary>Creates an entity that belongs to whoever owns its cause. Gives none at the kind's limit.</summary>
        public Entity Spawn(Name kind, Entity cause = default(Entity)) =>
            Check(Native.fs_turn_spawn(handle, kind, cause, out Entity entity)) ? entity : Entity.None;

        /// <summary>Creates a collider, a body or a vehicle. Gives none at the kind's limit.</summary>
        public Entity Place(Name kind, int model, Vec3 at, Quat rotation = default(Quat)) =>
            Check(Native.fs_turn_place(handle, kind, Unsigned(model, nameof(model)), at, rotation, out Entity entity))
                ? entity : Entity.None;

        /// <summary>Removes an entity.</summary>
        public void Despawn(Entity entity) => Check(Native.fs_turn_despawn(handle, entity));

        /// <summary>Fixes an entity to another where it now is, or frees it if the parent is none.</summary>
        public void Attach(Entity entity, Entity parent) => Check(Native.fs_turn_attach(handle, entity, parent));

        /// <summary>Moves an entity at once. It is never drawn or hit along the way.</summary>
        public void Teleport(Entity entity, Vec3 to, double yaw = 0) =>
            Check(Native.fs_turn_teleport(handle, entity, to, yaw));

        /// <summary>Starts a character's next life, at rest.</summary>
        public void Respawn(Entity entity, Vec3 feet, double yaw = 0) =>
            Check(Native.fs_turn_respawn(handle, entity, feet, yaw));

        /// <summary>Replaces a character's weapons with up to eight full ones.</summary>
        public void Arm(Entity entity, params Name[] weapons) =>
            Check(Native.fs_turn_arm(handle, entity, weapons, Length(weapons, nameof(weapons))));

        /// <summary>Fires a weapon from any entity when the hook returns.</summary>
        public void Fire(Entity shooter, Name weapon, Vec3 from, Aim aim) =>
            Check(Native.fs_turn_fire(handle, shooter, weapon, from, aim));

        /// <summary>Sets off a weapon's blast when the hook returns.</summary>
        public void Blast(Entity attacker, Name weapon, Vec3 centre) =>
            Check(Native.fs_turn_blast(handle, attacker, weapon, centre));

        /// <summary>Hurts an entity, through the damage hooks. The code is the game's own.</summary>
        public void Damage(Entity target, double amount, Entity attacker = default(Entity), ushort code = 0) =>
            Check(Native.fs_turn_damage(handle, target, amount, attacker, code));

        /// <summary>Strikes a body at a point, in newton seconds.</summary>
        public void Impulse(Entity body, Vec3 impulse, Vec3 at) =>
            Check(Native.fs_turn_impulse(handle, body, impulse, at));

        /// <summary>In OnInterest: sends an entity from any distance, or keeps it from this player.</summary>
        public void Reveal(Entity entity, bool shown) => Check(Native.fs_turn_reveal(handle, entity, Byte(shown)));

        internal T Argument<T>(Field<T> field)
        {
            Check(Native.fs_turn_argument(handle, field.Name, out Value value));
            return Conversions.Read<T>(value);
        }

        internal void SetArgument<T>(Field<T> field, T value) =>
            Check(Native.fs_turn_set_argument(handle, field.Name, Conversions.Write(value)));

        internal bool CastAsSeen(Query query, out Contact contact)
        {
            var given = query.Describe();
            var met = Contact.Blank;
            bool hasMet = Check(Native.fs_turn_cast_as_seen(handle, ref given, ref met));
            contact = new Contact(met);
            return hasMet;
        }

        internal Vec3 MoveAndSlide(Vec3 velocity)
        {
            Check(Native.fs_turn_move_and_slide(handle, velocity, out Vec3 remaining));
            return remaining;
        }

        internal void ReleaseMotor() => Check(Native.fs_turn_release_motor(handle));

        void Emit(Entity source, Name name, NamedValue* values, int count) =>
            Check(Native.fs_turn_emit(handle, source, name, values, (UIntPtr)count));
    }
}
