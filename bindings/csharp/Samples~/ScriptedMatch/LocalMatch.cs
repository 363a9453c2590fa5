using System;
using System.Collections.Generic;

namespace Fairshot.Samples
{
    /// <summary>A server and its clients in one process, with a round trip of 200 ms between them.</summary>
    public sealed class LocalMatch : IDisposable
    {
        public const int FrameRate = 128;
        const int DelayFrames = 13;

        readonly Queue<Packet> up = new Queue<Packet>(), down = new Queue<Packet>();
        readonly byte[] buffer = new byte[Server.MaxPacket];

        public LocalMatch(Game game, Level level, int players)
        {
            Server = new Server(game, level, players);
            for (int seat = 0; seat < players; seat++)
            {
                Server.Join();
                Clients.Add(new Client(game, level));
            }
        }

        public Server Server { get; }
        public List<Client> Clients { get; } = new List<Client>();
        public int Frame { get; private set; }
        public double Now => (double)Frame / FrameRate;

        /// <summary>Plays for some time. On each frame, updateClients must update every client.</summary>
        public void Play(double seconds, Action<LocalMatch> updateClients)
        {
            for (int end = Frame + (int)(seconds * FrameRate); Frame < end; Frame++)
            {
                foreach (var it in Arrived(up)) Server.HandlePacket(Now, it.Player, it.Bytes, it.Bytes.Length);
                Server.Update(Now);
                int length;
                while (Server.PollPacket(out Entity player, buffer, out length)) Post(down, player, length);

                foreach (var it in Arrived(down))
                    Clients[(int)it.Player.Id - 1].HandlePacket(Now, it.Bytes, it.Bytes.Length);
                updateClients(this);
                for (int seat = 0; seat < Clients.Count; seat++)
                    if (Clients[seat].PollPacket(Now, buffer, out length))
                        Post(up, new Entity((uint)seat + 1), length);
            }
        }

        public void Dispose()
        {
            Server.Dispose();
            Clients.ForEach(client => client.Dispose());
        }

        void Post(Queue<Packet> link, Entity player, int length)
        {
            var packet = new Packet { Arrival = Frame + DelayFrames, Player = player, Bytes = new byte[length] };
            Array.Copy(buffer, packet.Bytes, length);
            link.Enqueue(packet);
        }

        IEnumerable<Packet> Arrived(Queue<Packet> link)
        {
            while (link.Count > 0 && link.Peek().Arrival <= Frame) yield return link.Dequeue();
        }

        struct Packet
        {
            public int Arrival;
            public Entity Player;
            public byte[] Bytes;
        }
    }
}
