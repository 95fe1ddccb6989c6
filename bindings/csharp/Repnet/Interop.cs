using System;
using System.Runtime.InteropServices;
using System.Text;
using Microsoft.Win32.SafeHandles;

namespace Repnet
{
    /// <summary>Its message names the file, the cause and the remedy.</summary>
    public sealed class RepnetException : Exception
    {
        public RepnetException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }
    }

    /// <summary>Names the C structure whose layout a structure has. A test compares them.</summary>
    [AttributeUsage(AttributeTargets.Struct)]
    public sealed class MirrorsAttribute : Attribute
    {
        public MirrorsAttribute(string name) => Name = name;

        public string Name { get; }
    }

    static class Interop
    {
        public delegate Status Opener<THandle>(IntPtr[] options, out THandle handle);

        public static void Check(this Status status)
        {
            if (status != Status.Ok)
                throw new RepnetException(status, NativeMethods.repnet_last_error().ToString());
        }

        /// <summary>False if there is no such thing. Any other failure is thrown.</summary>
        public static bool IsFound(this Status status)
        {
            if (status != Status.NotFound) status.Check();
            return status == Status.Ok;
        }

        public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

        public static unsafe ReadOnlySpan<T> View<T>(IntPtr start, ulong count) =>
            new ReadOnlySpan<T>((void*)start, start == IntPtr.Zero ? 0 : checked((int)count));

        public static ref T First<T>(Span<T> items) => ref MemoryMarshal.GetReference(items);
        public static ref T First<T>(ReadOnlySpan<T> items) =>
            ref MemoryMarshal.GetReference(items);
        public static UIntPtr Size(int count) => new UIntPtr(checked((uint)count));

        public static THandle Open<THandle>(string[] options, Opener<THandle> open)
        {
            THandle handle = default(THandle);
            WithList(options, list => open(list, out handle).Check());
            return handle;
        }

        /// <summary>Calls <c>use</c> with the texts as C has them: in UTF-8, and then a null.</summary>
        public static void WithList(string[] texts, Action<IntPtr[]> use)
        {
            var pointers = new IntPtr[texts.Length + 1];
            try
            {
                for (int i = 0; i < texts.Length; ++i)
                {
                    byte[] bytes = Utf8(texts[i]);
                    pointers[i] = Marshal.AllocHGlobal(bytes.Length);
                    Marshal.Copy(bytes, 0, pointers[i], bytes.Length);
                }
                use(pointers);
            }
            finally
            {
                Array.ForEach(pointers, Marshal.FreeHGlobal);
            }
        }
    }

    sealed class ClientHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public ClientHandle() : base(ownsHandle: true) { }

        protected override bool ReleaseHandle()
        {
            NativeMethods.repnet_client_close(handle);
            return true;
        }
    }

    sealed class ModelHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public ModelHandle() : base(ownsHandle: true) { }
        public ModelHandle(IntPtr owned) : this() => SetHandle(owned);

        protected override bool ReleaseHandle()
        {
            NativeMethods.repnet_model_release(handle);
            return true;
        }
    }

    sealed class MixerHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public MixerHandle() : base(ownsHandle: true) { }

        protected override bool ReleaseHandle()
        {
            NativeMethods.repnet_mixer_close(handle);
            return true;
        }
    }

    sealed class PublisherHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public PublisherHandle() : base(ownsHandle: true) { }

        protected override bool ReleaseHandle()
        {
            NativeMethods.repnet_publisher_close(handle);
            return true;
        }
    }
}
