# Optimize for speed, and keep the names. peers.lib.sh adds the jars, the main method, and the
# classes that the program names in strings. -mergeinterfacesaggressively is left out: it is for size.
-dontobfuscate
-allowaccessmodification
-optimizationpasses 5
-optimizeaggressively
-keepattributes *

# The libraries have optional dependencies that the benchmarks never load.
-dontwarn
-dontnote

# What the JDK finds by reflection.
-keepclassmembers,allowoptimization enum * {
    public static **[] values();
    public static ** valueOf(java.lang.String);
}
-keepclassmembers class * {
    volatile <fields>;
}
