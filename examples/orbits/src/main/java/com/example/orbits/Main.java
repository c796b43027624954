package com.example.orbits;

/** Follows as many planets as its argument says. It is also the workload to train on. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        int planets = args.length > 0 ? Integer.parseInt(args[0]) : 10;
        double total = 0;
        for (int i = 0; i < planets; i++) {
            Orbit orbit = new Orbit(1 + 0.2 * i / planets);
            orbit.advance(100_000);
            total += orbit.distance();
        }
        System.out.println("Mean distance: " + total / planets);
    }
}
