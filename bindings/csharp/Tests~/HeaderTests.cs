using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using static Fairshot.Tests.Rig;

namespace Fairshot.Tests
{
    /// <summary>Each side is described in the same words: types as they are laid out, and names with no case.</summary>
    static class HeaderTests
    {
        const BindingFlags Members = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        static readonly Assembly Runtime = typeof(Game).Assembly;
        static readonly string Header = Regex.Replace(File.ReadAllText(Program.HeaderPath), "//.*", "");

        // C# makes and reads values by itself.
        static readonly string[] Unused =
            { "fs_flag", "fs_integer", "fs_real", "fs_vector", "fs_rotation", "fs_aim", "fs_notice_get" };

        static readonly Dictionary<string, string> Twins = new Dictionary<string, string>
        {
            ["bool"] = "Byte", ["char"] = "Byte", ["uint8_t"] = "Byte", ["uint16_t"] = "UInt16",
            ["uint32_t"] = "UInt32", ["uint64_t"] = "UInt64", ["int64_t"] = "Int64", ["size_t"] = "UIntPtr",
            ["double"] = "Double", ["void*"] = "IntPtr", ["FsHook"] = "IntPtr", ["FsResult"] = "UInt32",
            ["FsPose"] = "WorldPose", ["FsBase"] = "KindBase", ["FsBuilder"] = "Handle", ["FsLevel"] = "Handle",
            ["FsGame"] = "Handle", ["FsServer"] = "Handle", ["FsClient"] = "Handle", ["FsTurn"] = "Handle",
            ["FsView"] = "Handle",
        };

        public static void FunctionsAreThoseOfTheHeader()
        {
            var declared = Matches(@"^(\w[\w *]*\bfs_\w+)\(([^)]*)\);").Where(it => !Unused.Any(it[1].EndsWith))
                .Select(it => $"{Declarations(it[1], ',')}({Declarations(it[2], ',')})");
            var imported = Own("Native").GetMethods(BindingFlags.Static | BindingFlags.Public).Select(it =>
            {
                var parameters = it.GetParameters().Select(each => Describe(each.ParameterType, each.Name));
                return $"{Describe(it.ReturnType, it.Name)}({string.Join(", ", parameters)})";
            });
            Same("", string.Join("\n", declared.Except(imported).Concat(imported.Except(declared))));
            Holds(imported.Any(), "there are functions");
        }

        public static void StructsAreThoseOfTheHeader()
        {
            foreach (var it in Matches(@"^typedef (struct|union) (\w+) \{([^}]*)\}"))
            {
                var twin = Own(Twin(it[2]));
                var fields = twin.GetFields(Members).OrderBy(field => field.MetadataToken);
                var members = Regex.Replace(it[3], @"void \(\*(\w+)\)[^;]*", "FsHook $1");
                Same(Declarations(members, ';'), string.Join(", ", fields.Select(f => Describe(f.FieldType, f.Name))));
                bool overlaps = fields.All(field => Marshal.OffsetOf(twin, field.Name) == IntPtr.Zero);
                Holds(it[1] == "union" ? overlaps : twin.IsLayoutSequential, $"{twin} is laid out as a {it[1]}");
            }
        }

        public static void NumbersAreThoseOfTheHeader()
        {
            foreach (var it in Matches(@"^typedef enum (\w+) \{([^}]*)\}"))
            {
                bool isResult = it[1] == "FsResult";
                var twin = isResult ? typeof(ErrorCode) : Own(Twin(it[1]));
                SameNumbers(twin, Matches(isResult ? @"FS_ERROR_(\w+) = (-\d+)" : @"FS_[A-Z]+_(\w+) = (\d+)", it[2]));
            }
            SameNumbers(typeof(Layers), Matches(@"^#define FS_LAYER_(\w+) (\d+)"));
            Matches($@"^#define FS_MAX_PACKET {Server.MaxPacket}$");
            Matches($@"^#define FS_MATCH {Entity.Match}$");
            Matches(@"FS_OK = 0,\s*FS_NONE = 1,");
            Matches(@"^typedef uint32_t FsEntity;");
            Matches(@"^typedef void \(\*FsHook\)\(FsTurn turn, void \*user\);");
        }

        static void SameNumbers(Type twin, IEnumerable<string[]> declared)
        {
            var own = Enum.GetNames(twin).Select(name => $"{Plain(name)}={(int)Enum.Parse(twin, name)}");
            var given = declared.Select(it => $"{Plain(it[1])}={it[2]}");
            Same(string.Join(" ", given.OrderBy(it => it)), string.Join(" ", own.OrderBy(it => it)));
        }

        static List<string[]> Matches(string pattern, string text = null)
        {
            var matches = Regex.Matches(text ?? Header, pattern, RegexOptions.Multiline).Cast<Match>();
            Holds(matches.Any(), "the header has " + pattern);
            return matches.Select(it => it.Groups.Cast<Group>().Select(group => group.Value).ToArray()).ToList();
        }

        static string Declarations(string text, char separator)
        {
            var parts = text.Split(separator).Select(it => Regex.Replace(it, @"\bconst\b", ""));
            var found = parts.Select(it => Regex.Match(it, @"(\w+)([\s*]+)(\w+)").Groups).Where(it => it[0].Success);
            return string.Join(", ", found.Select(it =>
            {
                string type = it[1].Value, stars = Regex.Replace(it[2].Value, @"\s", "");
                return $"{(type == "void" ? Twin(type + stars) : Twin(type) + stars)} {Plain(it[3].Value)}";
            }));
        }

        static string Twin(string type) =>
            Twins.ContainsKey(type) ? Twins[type] : Own(type) != null ? type : type.Substring("Fs".Length);

        static string Describe(Type type, string name) => $"{Describe(type)} {Plain(name)}";

        static string Describe(Type type) =>
            type.HasElementType ? Describe(type.GetElementType()) + "*"
            : type == typeof(Name) ? "Byte*"
            : type == typeof(int) ? "UInt32"
            : type.Name;

        static string Plain(string name) => name.Replace("_", "").ToLowerInvariant();

        static Type Own(string name) => Runtime.GetType("Fairshot." + name);
    }
}
