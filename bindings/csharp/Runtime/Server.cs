using System;
using static Fairshot.Interop;

namespace Fairshot
{
    /// <summary>Runs one match. Times are seconds on any steady clock.</summary>
    public sealed unsafe class Server : NativeObject
    {
        /// <summary>The room that a buffer for packets must have, here and on a client.</summary>
        public const int MaxPacket = 1200;

        /// <summary>A server for up to 128 players, whose packets the caller carries.</summary>
        public Server(Game game, Level level, int seats)
        {
            int result = Native.fs_server_create(Of(game), Of(level), Unsigned(seats, nameof(seats)), out Handle);
            Check(result, game, level);
        }

        Server() { }

        /// <summary>Its state after the last tick.</summary>
        public View View => new View(Native.fs_server_view(Handle), this);

        /// <summary>The port that it listens on, if it does.</summary>
        public int? Port => Check(Native.fs_server_port(Handle, out ushort port)) ? port : (int?)null;

        /// <summary>
        /// A server on a UDP address, such as "0.0.0.0:7777". With a key, players need a token that was issued for
        /// that address. Without one, anyone may join.
        /// </summary>
        public static Server Listen(Game game, Level level, int seats, string address, string key = null)
        {
            var it = new Server();
            int result = Native.fs_server_listen(
                Of(game), Of(level), Unsigned(seats, nameof(seats)), Encode(address), Encode(key), out it.Handle);
            it.Check(result, game, level);
            return it;
        }

        /// <summary>
        /// Has each update check its ticks by replaying the last few, up to 128. It finds hooks that keep something
        /// outside the state. Call it before the first tick, and only in tests.
        /// </summary>
        public void Verify(int depth = 10) => Check(Native.fs_server_verify(Handle, Unsigned(depth, nameof(depth))));

        /// <summary>Runs the ticks that are due, and says how many. Over UDP it also receives and sends.</summary>
        public int Update(double now)
        {
            Check(Native.fs_server_update(Handle, now, out uint ticks));
            return (int)ticks;
        }

        /// <summary>Has a command enter the next tick, through <see cref="Hooks.OnServerCommand"/>.</summary>
        public void Send(Name command, params NamedValue[] values)
        {
            fixed (NamedValue* first = values)
                Check(Native.fs_server_send(Handle, command, first, Length(values, nameof(values))));
        }

        /// <summary>The next event or other news, if there is any. Only the newest 4,096 are kept.</summary>
        public bool PollNotice(out Notice notice)
        {
            var lent = Notice.Blank;
            notice = Check(Native.fs_server_poll_notice(Handle, ref lent)) ? new Notice(lent) : null;
            return notice != null;
        }

        /// <summary>Seats a player from the next tick on. This and the next three are not for UDP.</summary>
        public Entity Join()
        {
            Check(Native.fs_server_join(Handle, out Entity player));
            return player;
        }

        /// <summary>Frees a player's seat.</summary>
        public void Leave(Entity player) => Check(Native.fs_server_leave(Handle, player));

        /// <summary>Takes a packet from a player's client.</summary>
        public void HandlePacket(double now, Entity player, byte[] bytes, int length)
        {
            fixed (byte* first = bytes)
                Check(Native.fs_server_handle_packet(Handle, now, player, first, Prefix(bytes, length)));
        }

        /// <summary>The next packet to send and the player that it is for, if there is one.</summary>
        public bool PollPacket(out Entity player, byte[] bytes, out int length)
        {
            UIntPtr capacity = Length(bytes, nameof(bytes)), written = UIntPtr.Zero;
            player = Entity.None;
            fixed (byte* first = bytes)
                Check(Native.fs_server_poll_packet(Handle, out player, first, capacity, out written));
            length = (int)written;
            return length > 0;
        }

        internal override int Destroy() => Native.fs_server_destroy(Handle);
    }
}
