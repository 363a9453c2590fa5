namespace Fairshot
{
    /// <summary>
    /// A game's logic. Each hook runs on the server, on each client, and again in every rollback, so it must keep
    /// nothing in this object. An exception ends only its own hook. The call that ran it finishes, and then throws it.
    /// </summary>
    public abstract class Hooks
    {
        /// <summary>In the first tick.</summary>
        public virtual void OnStarted(Turn turn) { }

        /// <summary>A player has left.</summary>
        public virtual void OnLeft(Turn turn, Entity player) { }

        /// <summary>A player has joined.</summary>
        public virtual void OnJoined(Turn turn, Entity player) { }

        /// <summary>Handles what <see cref="Server.Send"/> sent.</summary>
        public virtual void OnServerCommand(Turn turn, Command command) { }

        /// <summary>Handles what a client sent. Its values are in range and otherwise unchecked.</summary>
        public virtual void OnCommand(Turn turn, Command command) { }

        /// <summary>For abilities, forces and stuns.</summary>
        public virtual void OnBeforeMovement(Turn turn) { }

        /// <summary>Moves a character whose motor is not 0. It may change nothing else.</summary>
        public virtual void OnMotor(Turn turn, Motor motor) { }

        /// <summary>For the game's own moving things.</summary>
        public virtual void OnAfterMovement(Turn turn) { }

        /// <summary>For rounds, score and respawns.</summary>
        public virtual void OnEndTick(Turn turn) { }

        /// <summary>A shot meets a hitbox or a prop. This and the next two may change only their argument.</summary>
        public virtual void OnHit(Turn turn, Hit hit) { }

        /// <summary>A shot meets a wall.</summary>
        public virtual void OnWall(Turn turn, Wall wall) { }

        /// <summary>Changes or cancels damage.</summary>
        public virtual void OnBeforeDamage(Turn turn, Damage damage) { }

        /// <summary>Applies damage.</summary>
        public virtual void OnDamaged(Turn turn, Damage damage) { }

        /// <summary>Shows or hides entities from a player, with <see cref="Turn.Reveal"/>.</summary>
        public virtual void OnInterest(Turn turn, Entity player) { }
    }
}
