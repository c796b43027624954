package com.example.orbits;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class OrbitTest {
    @Test
    public void aCircleKeepsItsDistance() {
        Orbit orbit = new Orbit(1);
        orbit.advance(50_000);
        assertEquals(1, orbit.distance(), 1e-3);
    }

    @Test
    public void anEllipseKeepsItsEnergy() {
        Orbit orbit = new Orbit(1.2);
        orbit.advance(50_000);
        assertEquals(1.2 * 1.2 / 2 - 1, orbit.energy(), 1e-3);
    }
}
