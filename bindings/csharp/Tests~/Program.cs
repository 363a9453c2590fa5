using System;
using System.Linq;
using System.Reflection;

namespace Fairshot.Tests
{
    /// <summary>Runs each public method of the classes whose names end in Tests.</summary>
    static class Program
    {
        public static string HeaderPath;

        static int Main(string[] arguments)
        {
            HeaderPath = arguments.Single();
            var classes = typeof(Program).Assembly.GetTypes().Where(it => it.Name.EndsWith("Tests"));
            var tests = classes.SelectMany(it => it.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToList();
            int passed = tests.Count(Passes);
            Console.WriteLine($"{passed} of {tests.Count} tests passed");
            return passed > 0 && passed == tests.Count ? 0 : 1;
        }

        static bool Passes(MethodInfo test)
        {
            try { test.Invoke(null, null); }
            catch (TargetInvocationException failure)
            {
                Console.Error.WriteLine($"{test.Name} failed: {failure.InnerException}");
                return false;
            }
            return true;
        }
    }
}
