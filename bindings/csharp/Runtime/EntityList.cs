using System;
using System.Collections;
using System.Collections.Generic;

namespace Fairshot
{
    /// <summary>
    /// The entities that there are when a loop over it starts. A foreach borrows its array, so allocates nothing.
    /// </summary>
    public struct EntityList : IEnumerable<Entity>
    {
        readonly View view;
        readonly Name kind;

        internal EntityList(View view, Name kind) { this.view = view; this.kind = kind; }

        /// <summary>Lists the entities.</summary>
        public Enumerator GetEnumerator() => new Enumerator(view, kind);

        IEnumerator<Entity> IEnumerable<Entity>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>One loop over the entities.</summary>
        public struct Enumerator : IEnumerator<Entity>
        {
            // There are as many as loops have been nested.
            [ThreadStatic] static Stack<Entity[]> spare;

            readonly int count;
            Entity[] entities;
            int index;

            internal Enumerator(View view, Name kind)
            {
                entities = Spare.Count > 0 ? Spare.Pop() : Array.Empty<Entity>();
                while ((count = view.List(kind, entities)) > entities.Length) entities = new Entity[2 * count];
                index = -1;
            }

            /// <inheritdoc/>
            public Entity Current => entities[index];

            object IEnumerator.Current => Current;

            static Stack<Entity[]> Spare => spare ?? (spare = new Stack<Entity[]>());

            /// <inheritdoc/>
            public bool MoveNext() => ++index < count;

            /// <inheritdoc/>
            public void Reset() => index = -1;

            /// <summary>Gives the array back.</summary>
            public void Dispose()
            {
                if (entities != null) Spare.Push(entities);
                entities = null;
            }
        }
    }
}
