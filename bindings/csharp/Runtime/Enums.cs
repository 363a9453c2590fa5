namespace Fairshot
{
    /// <summary>Who is sent a field or an event. Everyone else reads zero, or hears nothing.</summary>
    public enum Audience
    {
        /// <summary>Every client.</summary>
        All = 0,
        /// <summary>The owner's team.</summary>
        Team = 1,
        /// <summary>The owner.</summary>
        Owner = 2,
        /// <summary>No client.</summary>
        Server = 3,
    }

    /// <summary>What a kind has before the game adds its fields.</summary>
    public enum KindBase
    {
        /// <summary>Nothing.</summary>
        Plain = 0,
        /// <summary>A Transform.</summary>
        Placed = 1,
        /// <summary>All that it takes to walk, shoot and be hit.</summary>
        Character = 2,
        /// <summary>A solid shape that stays where it is put.</summary>
        Collider = 3,
        /// <summary>A rigid body.</summary>
        Body = 4,
        /// <summary>A body that can be driven.</summary>
        Vehicle = 5,
    }

    /// <summary>What caused damage.</summary>
    public enum Cause
    {
        /// <summary>A direct hit.</summary>
        Shot = 0,
        /// <summary>A weapon's blast.</summary>
        Blast = 1,
        /// <summary>A trigger of the level.</summary>
        Hazard = 2,
        /// <summary>A fall out of the level.</summary>
        OutOfWorld = 3,
        /// <summary>A vehicle.</summary>
        Ram = 4,
        /// <summary>A hook.</summary>
        Game = 5,
    }

    /// <summary>What a field holds.</summary>
    public enum FieldType
    {
        /// <summary>True or false.</summary>
        Flag = 1,
        /// <summary>A signed 32-bit integer.</summary>
        Integer = 2,
        /// <summary>A number on a grid.</summary>
        Real = 3,
        /// <summary>Three of those.</summary>
        Vector = 4,
        /// <summary>A rotation.</summary>
        Rotation = 5,
        /// <summary>A yaw and a pitch.</summary>
        Aim = 6,
        /// <summary>A place in the world.</summary>
        Position = 7,
        /// <summary>An angle, in radians.</summary>
        Angle = 8,
        /// <summary>An entity, or none.</summary>
        Entity = 9,
        /// <summary>A player, or none.</summary>
        Player = 10,
        /// <summary>A cooldown or a fuse.</summary>
        Timer = 11,
    }

    /// <summary>Why the server did not take a shot as it was claimed.</summary>
    public enum Reason
    {
        /// <summary>The shooter had already died.</summary>
        Dead = 0,
        /// <summary>The shooter holds another weapon.</summary>
        WeaponNotHeld = 1,
        /// <summary>It came too soon after the last shot or switch.</summary>
        FireRate = 2,
        /// <summary>The weapon is empty or being reloaded.</summary>
        Ammunition = 3,
        /// <summary>Its origin is too far from the shooter's eye, or behind a wall.</summary>
        Muzzle = 4,
        /// <summary>It points away from where the shooter was looking.</summary>
        Direction = 5,
        /// <summary>The shooter cannot have seen the time that it names, or that was too long ago.</summary>
        NamedTime = 6,
        /// <summary>max_projectiles are in flight already.</summary>
        TooManyProjectiles = 7,
        /// <summary>It puts a prop where that cannot have been.</summary>
        Prop = 8,
    }

    /// <summary>What a shot does at a hitbox, a prop or a wall.</summary>
    public enum Response
    {
        /// <summary>It ends here.</summary>
        Stop = 0,
        /// <summary>It strikes, and goes on.</summary>
        Continue = 1,
        /// <summary>It goes on as if nothing were there.</summary>
        Ignore = 2,
    }

    /// <summary>How sure a notice is. Start an effect on a predicted or a reported one.</summary>
    public enum Status
    {
        /// <summary>The client expects this event. It comes again, confirmed or withdrawn.</summary>
        Predicted = 0,
        /// <summary>The server had the predicted event too.</summary>
        Confirmed = 1,
        /// <summary>The server did not have the predicted event.</summary>
        Withdrawn = 2,
        /// <summary>An event that was not predicted, as all of a server's are.</summary>
        Reported = 3,
        /// <summary>No event of the match, but this side's own news, such as Seated or Ended.</summary>
        Local = 4,
    }

    /// <summary>What an Impact event was with.</summary>
    public enum Struck
    {
        /// <summary>It reached the end of its range or lifetime.</summary>
        Nothing = 0,
        /// <summary>The level.</summary>
        Level = 1,
        /// <summary>A hitbox.</summary>
        Hitbox = 2,
        /// <summary>A crate, a vehicle, cover or a door.</summary>
        Prop = 3,
    }

    /// <summary>How a correction is shown.</summary>
    public enum Tier
    {
        /// <summary>Nothing moved.</summary>
        None = 0,
        /// <summary>A spring absorbs it.</summary>
        Small = 1,
        /// <summary>It decays more slowly.</summary>
        Medium = 2,
        /// <summary>It snaps.</summary>
        Hard = 3,
        /// <summary>It was no error, but a death, a respawn or a teleport.</summary>
        Warp = 4,
    }

    /// <summary>The part of a body that a hitbox belongs to.</summary>
    public enum Zone
    {
        /// <summary>Normal damage.</summary>
        Torso = 0,
        /// <summary>Twice the damage.</summary>
        Head = 1,
        /// <summary>Three quarters of the damage.</summary>
        Limb = 2,
    }
}
