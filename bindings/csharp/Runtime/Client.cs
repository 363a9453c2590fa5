using System;
using static Fairshot.Interop;

namespace Fairshot
{
    /// <summary>One player's side of a match. Times are seconds on any steady clock.</summary>
    public sealed unsafe class Client : NativeObject
    {
        Projectile[] projectiles = { };

        /// <summary>A client whose packets the caller carries.</summary>
        public Client(Game game, Level level)
        {
            Check(Native.fs_client_create(Of(game), Of(level), out Handle), game, level);
        }

        Client() { }

        /// <summary>The world to draw. It is empty until the client has found the server's time.</summary>
        public View View => new View(Native.fs_client_view(Handle), this);

        /// <summary>Its player, which is none until the server has said.</summary>
        public Entity Player => Check(Native.fs_client_player(Handle, out Entity it)) ? it : Entity.None;

        /// <summary>The character that its player steers, or none.</summary>
        public Entity Viewpoint => Check(Native.fs_client_viewpoint(Handle, out Entity it)) ? it : Entity.None;

        /// <summary>How many snapshots have moved its player, apart from deaths and teleports.</summary>
        public long Corrections => Check(Native.fs_client_corrections(Handle, out ulong count)) ? (long)count : 0;

        /// <summary>Joins the server that a token names, over UDP. A Seated or an Ended notice follows.</summary>
        public static Client Connect(Game game, Level level, string token)
        {
            var it = new Client();
            it.Check(Native.fs_client_connect(Of(game), Of(level), Encode(token), out it.Handle), game, level);
            return it;
        }

        /// <summary>The same, for a server that lets anyone in. The user must be no other player's.</summary>
        public static Client ConnectOpen(Game game, Level level, string address, ulong user, string name)
        {
            var it = new Client();
            int result = Native.fs_client_connect_open(
                Of(game), Of(level), Encode(address), user, Encode(name), out it.Handle);
            it.Check(result, game, level);
            return it;
        }

        /// <summary>Runs one frame: predicts, and redraws the view. Over UDP it also receives and sends.</summary>
        public void Update(double now, Controls controls)
        {
            var given = new FsControls
            {
                Size = (UIntPtr)sizeof(FsControls), Forward = controls.Forward, Right = controls.Right,
                Aim = controls.Aim, Jump = Byte(controls.Jump), Crouch = Byte(controls.Crouch),
                Sprint = Byte(controls.Sprint), Interact = Byte(controls.Interact),
            };
            Check(Native.fs_client_update(Handle, now, ref given));
        }

        /// <summary>Sets a field of the game's own input, from the next update until it is set again.</summary>
        public void SetInput<T>(Field<T> field, T value) =>
            Check(Native.fs_client_set_input(Handle, field.Name, Conversions.Write(value)));

        /// <summary>Pulls the trigger on what is drawn. Gives the tick that names the shot, if it is fired.</summary>
        public uint? Fire(Aim aim) => Check(Native.fs_client_fire(Handle, aim, out uint tick)) ? tick : (uint?)null;

        /// <summary>Starts to draw a bow, and says whether it could.</summary>
        public bool DrawWeapon() => Check(Native.fs_client_draw_weapon(Handle));

        /// <summary>Starts to reload, and says whether it could.</summary>
        public bool Reload() => Check(Native.fs_client_reload(Handle));

        /// <summary>Starts to change weapon, and says whether it could.</summary>
        public bool SwitchWeapon(Name weapon) => Check(Native.fs_client_switch_weapon(Handle, weapon));

        /// <summary>Sends a command. Gives the tick that names it, unless it cannot be sent now.</summary>
        public uint? Send(Name command, params NamedValue[] values) => Send(command, values, null);

        /// <summary>The same for one whose hook can cast in what the player saw.</summary>
        public uint? SendAimed(Name command, Aim aim, params NamedValue[] values) => Send(command, values, &aim);

        /// <summary>The next event or other news, if there is any. Only the newest 4,096 are kept.</summary>
        public bool PollNotice(out Notice notice)
        {
            var lent = Notice.Blank;
            notice = Check(Native.fs_client_poll_notice(Handle, ref lent)) ? new Notice(lent) : null;
            return notice != null;
        }

        /// <summary>The projectiles to draw, which are not in the view. The next call reuses the array.</summary>
        public ArraySegment<Projectile> Projectiles()
        {
            while (true)
            {
                var room = projectiles;
                Check(Native.fs_client_projectiles(Handle, room, (UIntPtr)room.Length, out UIntPtr count));
                if ((int)count <= room.Length) return new ArraySegment<Projectile>(room, 0, (int)count);
                projectiles = new Projectile[2 * (int)count];
            }
        }

        /// <summary>Takes a packet from the server. This and the next are not for UDP.</summary>
        public void HandlePacket(double now, byte[] bytes, int length)
        {
            fixed (byte* first = bytes)
                Check(Native.fs_client_handle_packet(Handle, now, first, Prefix(bytes, length)));
        }

        /// <summary>The packet to send, if one is due.</summary>
        public bool PollPacket(double now, byte[] bytes, out int length)
        {
            var written = UIntPtr.Zero;
            fixed (byte* first = bytes)
                Check(Native.fs_client_poll_packet(Handle, now, first, Length(bytes, nameof(bytes)), out written));
            length = (int)written;
            return length > 0;
        }

        internal override int Destroy() => Native.fs_client_destroy(Handle);

        uint? Send(Name command, NamedValue[] values, Aim* aim)
        {
            var count = Length(values, nameof(values));
            fixed (NamedValue* first = values)
            {
                int result = Native.fs_client_send(Handle, command, first, count, aim, out uint tick);
                return Check(result) ? tick : (uint?)null;
            }
        }
    }

    /// <summary>How a player steers on one frame.</summary>
    public struct Controls
    {
        /// <summary>From -1, backwards, to 1.</summary>
        public double Forward;

        /// <summary>From -1, left, to 1.</summary>
        public double Right;

        /// <summary>Where they look.</summary>
        public Aim Aim;

        /// <summary>Jumps once for each press.</summary>
        public bool Jump;

        /// <summary>Crouches while held.</summary>
        public bool Crouch;

        /// <summary>Runs faster while held.</summary>
        public bool Sprint;

        /// <summary>Gets into or out of a vehicle, once for each press.</summary>
        public bool Interact;
    }

    /// <summary>A projectile, as it should be drawn on this frame.</summary>
    public struct Projectile
    {
        /// <summary>The same for its whole flight.</summary>
        public Entity Id;

        /// <summary>The player who fired it, or none.</summary>
        public Entity Owner;

        /// <summary>What fired it.</summary>
        public int Weapon;

        /// <summary>Where it is.</summary>
        public Vec3 Position;

        /// <summary>In metres a second.</summary>
        public Vec3 Velocity;
    }
}
