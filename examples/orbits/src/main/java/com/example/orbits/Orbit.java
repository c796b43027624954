package com.example.orbits;

/** A planet that starts at distance 1 from its star, in units that make a circle's speed 1. */
public final class Orbit {
    private static final double STEP = 1e-4;

    private Vector position = new Vector(1, 0);
    private Vector velocity;

    public Orbit(double speed) {
        velocity = new Vector(0, speed);
    }

    public void advance(int steps) {
        for (int i = 0; i < steps; i++) {
            double distance = position.length();
            Vector pull = position.times(-1 / (distance * distance * distance));
            velocity = velocity.plus(pull.times(STEP));
            position = position.plus(velocity.times(STEP));
        }
    }

    public double distance() {
        return position.length();
    }

    public double energy() {
        double speed = velocity.length();
        return speed * speed / 2 - 1 / distance();
    }
}
