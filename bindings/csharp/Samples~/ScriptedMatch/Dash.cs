namespace Fairshot.Samples
{
    /// <summary>A dash on a cooldown. It runs on both sides, so the client predicts it.</summary>
    public class Dash : Hooks
    {
        public static readonly Field<bool> Button = new Field<bool>("DashButton.down");
        public static readonly Field<double> Speed = new Field<double>("speed");

        static readonly TimerField Rush = new TimerField("Dash.rush"), Cooldown = new TimerField("Dash.cooldown");
        static readonly Name Character = "character", Dashed = "Dashed";

        const int Dashing = 1;
        const double RushSpeed = 24, LeavingSpeed = 6;

        public static void Declare(Game game)
        {
            game.AddField(Character, Rush);
            game.AddField(Character, Cooldown);
            game.AddInput(Button);
            game.AddEvent(Dashed);
            game.AddMessageField(Dashed, Speed);
        }

        public override void OnBeforeMovement(Turn turn)
        {
            var view = turn.View;
            foreach (var it in view.Entities(Character))
            {
                if (turn.Input(view.Owner(it), Button) != true || view.TimeLeft(it, Cooldown) > 0) continue;
                turn.StartTimer(it, Rush, 0.25);
                turn.StartTimer(it, Cooldown, 2);
                turn.Set(it, Fields.Motor, Dashing);
                turn.Emit(it, Dashed, Speed.Is(RushSpeed));
            }
        }

        public override void OnMotor(Turn turn, Motor motor)
        {
            bool isRushing = turn.View.TimeLeft(motor.Entity, Rush) > 0;
            motor.MoveAndSlide(new Aim(motor.Aim.Yaw, 0).Direction * (isRushing ? RushSpeed : LeavingSpeed));
            if (!isRushing) motor.Release();
        }
    }
}
