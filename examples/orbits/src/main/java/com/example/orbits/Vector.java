package com.example.orbits;

/** A point or a direction in the plane. */
public final class Vector {
    public final double x;
    public final double y;

    public Vector(double x, double y) {
        this.x = x;
        this.y = y;
    }

    public Vector plus(Vector other) {
        return new Vector(x + other.x, y + other.y);
    }

    public Vector times(double factor) {
        return new Vector(x * factor, y * factor);
    }

    public double length() {
        return Math.sqrt(x * x + y * y);
    }
}
